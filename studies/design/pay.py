"""What participants get for taking part, as the report states it. It pays nobody."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from replays.schema import Part
from studies.design.base import Line


class Pay(Part):
    amount: float | None = Field(
        None, ge=0, le=1e9, title="Amount", description="For finishing. 0 says that it was unpaid."
    )
    mean_bonus: float | None = Field(
        None, ge=0, le=1e9, title="Mean bonus", description="Over all who finished."
    )
    currency: str | None = Field(
        None, min_length=1, max_length=10, title="Currency", description="Such as GBP."
    )
    other: Line | None = Field(None, title="Other reward", description="Such as course credit.")

    @model_validator(mode="after")
    def _in_a_currency(self) -> Self:
        if self.total and not self.currency:
            raise ValueError("currency: expected the currency of the pay, such as GBP")
        return self

    @property
    def total(self) -> float:
        return (self.amount or 0) + (self.mean_bonus or 0)


def _stated(given: Any) -> Any:
    if isinstance(given, str | int | float):
        raise ValueError("expected its parts, as in {amount: 2.50, currency: GBP}")
    return given or None


StatedPay = Annotated[Pay | None, BeforeValidator(_stated)]
