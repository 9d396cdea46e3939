"""The parts of Prolific's replies that we read. All money is in cents or pence."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    TypeAdapter,
    model_validator,
)

ID_PATTERN = r"^[A-Za-z0-9_-]{1,64}$"
_NUMBER = TypeAdapter(FiniteFloat)

Id = Annotated[str, Field(pattern=ID_PATTERN)]
# Prolific sends counts and cents as floats, and fees may have a fraction.
Whole = Annotated[int, BeforeValidator(lambda value: round(_NUMBER.validate_python(value)))]
# Some of it was typed by participants, and PostgreSQL stores no NUL.
Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", "")[:200])]
Time = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))]


class _Status(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self:
        """Prolific spells a status in several ways, and may add one."""
        name = str(value).upper().replace(" ", "_").replace("-", "_")
        return cls.__members__.get(name, cls["UNKNOWN"])


class StudyStatus(_Status):
    UNPUBLISHED = "UNPUBLISHED"
    SCHEDULED = "SCHEDULED"
    PUBLISHING = "PUBLISHING"
    ACTIVE = "ACTIVE"
    PAUSED = "PAUSED"
    AWAITING_REVIEW = "AWAITING REVIEW"
    COMPLETED = "COMPLETED"
    UNKNOWN = "UNKNOWN"


class SubmissionStatus(_Status):
    RESERVED = "RESERVED"
    ACTIVE = "ACTIVE"
    AWAITING_REVIEW = "AWAITING REVIEW"
    APPROVED = "APPROVED"
    PARTIALLY_APPROVED = "PARTIALLY APPROVED"
    REJECTED = "REJECTED"
    RETURNED = "RETURNED"
    TIMED_OUT = "TIMED-OUT"
    SCREENED_OUT = "SCREENED OUT"
    UNKNOWN = "UNKNOWN"


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, said: Any) -> Any:
        if isinstance(said, dict):
            return {key: value for key, value in said.items() if value is not None}
        return said


class User(Reply):
    id: Id
    email: Text = ""


class Workspace(Reply):
    id: Id
    title: Text


class Project(Reply):
    id: Id
    title: Text


class Balance(Reply):
    currency: str = Field(validation_alias="currency_code", pattern="^[A-Z]{3}$")
    # Less what is set aside for published studies.
    available: Whole = Field(validation_alias="available_balance")


class Action(Reply):
    action: str
    fixed_screen_out_reward: Whole | None = None
    slots: Whole | None = None


class CompletionCode(Reply):
    code: Text = ""
    code_type: Text = ""
    actions: list[Action] = []


class Study(Reply):
    """A list gives neither the link nor the codes."""

    id: Id
    name: str
    internal_name: str = ""
    description: str = ""
    status: StudyStatus = StudyStatus.UNKNOWN
    reward: Whole = 0
    total_available_places: Whole = 0
    estimated_completion_time: Whole = 0
    external_study_url: str | None = None
    completion_codes: list[CompletionCode] = []
    device_compatibility: list[str] = []
    peripheral_requirements: list[str] = []
    filters: list[dict[str, Any]] = []
    submissions_config: dict[str, Any] = {}
    project: str | None = None

    @property
    def screen_out_payment(self) -> Action | None:
        actions = (action for code in self.completion_codes for action in code.actions)
        return next((each for each in actions if each.fixed_screen_out_reward), None)


class Charges(Reply):
    paid: Whole = Field(validation_alias=AliasPath("rewards", "amount"))
    fees: Whole = Field(0, validation_alias=AliasPath("fees", "amount"))
    tax: Whole = Field(0, validation_alias=AliasPath("tax", "amount"))

    @property
    def total(self) -> int:
        return self.paid + self.fees + self.tax


class Cost(Reply):
    rewards: Charges


class Submission(Reply):
    """Prolific names its fields in one way in a list, and in another when one is read."""

    id: Id
    # Empty if Prolific left it out, as it may when one is read.
    participant_id: Text = Field("", validation_alias=AliasChoices("participant_id", "participant"))
    status: SubmissionStatus
    code: Text = Field("", validation_alias=AliasChoices("study_code", "entered_code"))
    completed_at: Time | None = None
    return_requested: Time | None = None
    # A list need not give these. A study with quotas is the parent of several.
    study_id: str | None = None
    parent_study_id: str | None = None
    bonus_payments: list[Whole] | None = None


class BonusBatch(Reply):
    """Bonuses that are set up, and not yet paid."""

    id: Id
    # What participants get, and what the balance loses.
    amount: Whole | None = None
    total_amount: Whole


class Page(Reply):
    results: list[dict[str, Any]]
    # Prolific's own client knows these links, and its OpenAPI file does not.
    links: dict[str, Any] | None = Field(None, validation_alias="_links")
    next: str | None = Field(None, validation_alias=AliasPath("_links", "next", "href"))
