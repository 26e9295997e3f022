"""The one error that users are meant to see."""


class InputError(Exception):
    """A mistake in what a user gave us. The message names the cause and, where it can, the fix."""


class UnreachableError(OSError):
    """A service is away for now, so the same request may succeed later."""
