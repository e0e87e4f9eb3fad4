class GreenforkError(Exception):
    """A failure that the user can act on. `code` is one of the library's, such as `bad-scenario`."""

    def __init__(self, code: str, message: str) -> None:
        # Both are arguments, so that it survives the way back from a worker process.
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
