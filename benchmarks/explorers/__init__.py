"""The benchmark of every explorer and control. See `__main__` for its parts."""
