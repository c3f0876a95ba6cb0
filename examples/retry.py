import time


def fetch(client, url, attempts=3):
    for attempt in range(attempts):
        try:
            return client.get(url)
        except TimeoutError:
            # Give the server a moment before the next attempt.
            time.sleep(1)
    raise RuntimeError(f"gave up on {url}")
