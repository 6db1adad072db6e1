"""The command line. Only its commands, options, output and exit statuses are public."""


def main() -> None:
    from replication.cli.app import main

    main()
