"""The errors that users are meant to read."""


class InputError(ValueError):
    """A file or setting that cannot be used. The message gives the value, the rule and the remedy.

    ``option`` names the reading option or setting that would settle it, so that a page can ask for it.
    """

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class InputErrors(InputError):
    """Several problems, reported together."""

    def __init__(self, problems: list[InputError]) -> None:
        super().__init__("\n".join(str(problem) for problem in problems), problems[0].option)
        self.problems = problems

    def __reduce__(self) -> tuple[type, tuple[list[InputError]]]:
        return type(self), (self.problems,)
