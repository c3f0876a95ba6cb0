import time


def fetch(client, url, attempts=3):
    for attempt in range(attempts):
        try:
            # The server drops connections under load.
            return client.get(url)
        except TimeoutError:
            time.sleep(1)
    raise RuntimeError(f"gave up on {url}")
