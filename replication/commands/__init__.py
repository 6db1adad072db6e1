"""What each command does. Only the command line's options and output are public."""
