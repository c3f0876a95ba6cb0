import multiprocessing
import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from darn_edit import _child, mend_edit, mend_patch


def numbered(n):
    return mend_edit("a.py", "x = 'é'\n", "x =", f"x{n} =")["text"]


class MendTest(unittest.TestCase):
    def test_an_edit_is_healed(self):
        result = mend_edit("a.py", "def f():\n\ta()\n\tb()\n", "    a()\n    b()", "    a()\n    c()\n    b()")
        self.assertEqual(result["text"], "def f():\n\ta()\n\tc()\n\tb()\n")
        self.assertEqual(result["match_quality"], "indent")

    def test_a_refusal_is_a_result(self):
        result = mend_edit("a.txt", "a\na\n", "a", "b")
        self.assertEqual((result["status"], result["code"]), ("refused", "ambiguous"))
        self.assertNotIn("text", result)
        self.assertEqual(mend_edit("a.txt", "a\na\n", "a", "b", occurrence=2)["text"], "a\nb\n")

    def test_a_patch(self):
        patch = "*** Begin Patch\n*** Update File: a\n@@\n-a\n+A\n*** Delete File: b\n*** End Patch\n"
        self.assertEqual(mend_patch({"a": "a\n", "b": "b\n"}, patch)["files"], {"a": "A\n", "b": None})

    def test_threads_and_processes_each_get_their_own_answer(self):
        numbered(0)
        want = [f"x{n} = 'é'\n" for n in range(100)]
        with ThreadPoolExecutor(8) as threads:
            self.assertEqual(list(threads.map(numbered, range(100))), want)
        with multiprocessing.Pool(3) as processes:
            self.assertEqual(processes.map(numbered, range(100)), want)

    def test_a_missing_program_is_an_error_and_the_next_call_starts_anew(self):
        _child._child.stop()
        with mock.patch.dict(os.environ, DARN_BINARY="no-such-darn"), self.assertRaises(FileNotFoundError):
            numbered(1)
        self.assertEqual(numbered(1), "x1 = 'é'\n")
