"""What the commands, the windows and the Python API do, written once."""
