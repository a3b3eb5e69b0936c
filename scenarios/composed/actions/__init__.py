"""What can be done with selected records. A new kind of action is one class, listed here."""

from scenarios.composed.actions.action import Action
from scenarios.composed.actions.calendar import AskGuests, Cab, Meet, Postpone
from scenarios.composed.actions.figures import Post, Tell
from scenarios.composed.actions.people import Admit, Expel, NewJob, Notify, StartGroup
from scenarios.composed.actions.records import (
    Approve,
    Archive,
    Attach,
    Buy,
    CancelOrder,
    DeleteClaim,
    DeleteEvent,
    DeleteReceipt,
    Forward,
    Save,
    Unsave,
)

ACTIONS: tuple[type[Action], ...] = (
    *(Notify, Admit, Expel, NewJob, StartGroup),
    *(Meet, AskGuests, Postpone, Cab, DeleteEvent),
    *(Forward, Approve, DeleteClaim, Attach, Archive, DeleteReceipt, Save, Unsave, Buy, CancelOrder),
    *(Tell, Post),
)
