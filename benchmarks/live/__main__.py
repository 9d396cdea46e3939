"""The live test's network. See docs/live-network.md.

python -m benchmarks.live agreement|blinding|load [--size N] [--postgres]
"""

import signal

from benchmarks import stage
from benchmarks.live import agreement, blinding, load


def main() -> None:
    parser = stage.parser_for(__doc__)
    parser.add_argument("what", choices=["agreement", "blinding", "load"])
    parser.add_argument("--size", type=int, help="matches, or for `blinding` people's turns")
    parser.add_argument("--batch", type=int, choices=range(1, 7), help="for `load`, in ticks")
    parser.add_argument("--at-once", type=int, default=agreement.AT_ONCE, help="for `agreement`")
    options = parser.parse_args()
    # A shell's background job ignores Ctrl-C, and so would the site, which is stopped by it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if options.what == "agreement":
        agreement.measure(options.size or 1000, options.postgres, options.at_once)
    elif options.what == "load":
        load.measure(options.size or 100, options.postgres, options.batch)
    else:
        turns = options.size or 480
        blinding.measure(turns, options.postgres)
        blinding.measure(min(turns, 2 * blinding.AT_ONCE), options.postgres, no_delay=True)


if __name__ == "__main__":
    main()
