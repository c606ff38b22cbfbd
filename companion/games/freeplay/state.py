from pydantic import BaseModel


class State(BaseModel):
    players: list[str]
