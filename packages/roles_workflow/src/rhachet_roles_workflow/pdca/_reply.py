"""What a handler has to say."""


class Reply:
    def __init__(self, context: str = "", *, denial: str = "", message: str = "") -> None:
        self.context = context  # for the model
        self.denial = denial  # for the model: why its tool call is refused
        self.message = message  # for the user
