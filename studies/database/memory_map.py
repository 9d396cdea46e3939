"""Reading much of SQLite's file without a system call for each of its pages."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# About the most that SQLite allows. It reads the rest of a larger file as usual.
MOST_BYTES = 2**31


@contextmanager
def memory_mapped() -> Iterator[None]:
    """Only for a while, and in workers: if the disk fails under a map, the process is killed."""
    connection.ensure_connection()
    # Asked of the driver, so that no stamp takes it for one of a result's queries.
    driver = connection.connection
    driver.execute(f"PRAGMA mmap_size={MOST_BYTES}")
    try:
        yield
    finally:
        driver.execute("PRAGMA mmap_size=0")
