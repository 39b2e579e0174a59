"""A made-up shop on FastAPI. Each route answers with what it understood.

It prints its port, and serves on loopback until it is killed.
"""

import socket
from datetime import date
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID

import uvicorn
from fastapi import Body, Cookie, FastAPI, Form, Header, Path, Query, UploadFile
from pydantic import BaseModel, ConfigDict, Field

app = FastAPI(
    title="Shop",
    generate_unique_id_function=lambda route: route.name,
    telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Size(str, Enum):
    small = "small"
    large = "large"


class Category(Strict):
    name: str
    children: list["Category"] = []


class Change(Strict):
    id: str | None = None
    note: str | None = None
    price: Annotated[float, Field(gt=0)] = 1
    category: Category | None = None


class Card(Strict):
    kind: Literal["card"]
    number: Annotated[str, Field(pattern=r"^\d{4}$")]


class Invoice(Strict):
    kind: Literal["invoice"]
    due: date


@app.get("/items")
def search(
    q: Annotated[str, Query(alias="filter[name]")],
    tag: Annotated[list[int], Query()] = [],
    size: Size | None = None,
    in_stock: bool = False,
    x_trace: Annotated[UUID | None, Header()] = None,
    basket: Annotated[str | None, Cookie()] = None,
):
    return [q, tag, size, in_stock, x_trace, basket]


@app.patch("/items/{id}")
def change(id: Annotated[int, Path(ge=1)], change: Change):
    return [id, change.model_dump(exclude_unset=True)]


@app.get("/files/{name:path}")
def read_file(name: str):
    return [name]


@app.post("/categories")
def add_categories(categories: list[Category]):
    return [category.model_dump(exclude_unset=True) for category in categories]


@app.post("/payments")
def pay(payment: Annotated[Card | Invoice, Body(discriminator="kind")]):
    return [type(payment).__name__]


@app.post("/login")
def log_in(user: Annotated[str, Form()], scopes: Annotated[list[str], Form()] = []):
    return [user, scopes]


@app.post("/photos")
async def upload(photos: list[UploadFile], caption: Annotated[str, Form()], extra: UploadFile | None = None):
    files = photos + ([extra] if extra else [])
    return [caption] + [[f.filename, f.content_type, (await f.read()).hex()] for f in files]


@app.put("/motto")
def set_motto(motto: Annotated[str, Body(media_type="text/plain")]):
    return [motto]


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run(sockets=[listener])
