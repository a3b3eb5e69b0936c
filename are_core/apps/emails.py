"""The user's mailbox."""

from copy import copy
from typing import Annotated, Any, ClassVar, Literal, cast, get_args

from pydantic import AfterValidator, Field, model_validator

from are_core.apps.app import App, Record, contains, page, require_offset, strict_record
from are_core.apps.attachments import shown_attachment
from are_core.apps.checks import FreeText, equal, same_path, same_paths, same_set
from are_core.apps.files import SandboxLocalFileSystem
from are_core.apps.tool import Notice, environment, read, write
from are_core.base.dates import parse_date
from are_core.errors import ToolError, shorten, unknown

FolderName = Literal["INBOX", "SENT", "DRAFT", "TRASH"]
_FOLDER_NAMES: tuple[FolderName, ...] = get_args(FolderName)
_EMAIL_CHECKERS = ("placeholder", "signature", "tone", "email")
_NEW_EMAIL = Notice("medium", "an email arrives", "New email from {sender}.")


def _require_at_sign(address: str) -> str:
    if "@" not in address:
        raise ValueError(f"{shorten(address)!r} is not an email address: it has no @")
    return address


_Address = Annotated[str, AfterValidator(_require_at_sign)]


@strict_record
class Email:
    sender: _Address
    recipients: list[_Address] = Field(default_factory=list)
    subject: str = ""
    content: str = ""
    email_id: str = ""
    parent_id: str | None = None
    cc: list[_Address] | None = Field(default_factory=list)
    attachments: dict[str, str] | None = Field(default_factory=dict)
    timestamp: float
    is_read: bool | None = False


class Folder(Record):
    emails: list[Email]


class Mailbox(Record):
    user_email: str
    folders: dict[FolderName, Folder]

    @model_validator(mode="after")
    def _add_missing_folders(self) -> "Mailbox":
        for name in _FOLDER_NAMES:
            self.folders.setdefault(name, Folder(emails=[]))
        return self


class EmailClientV2(App[Mailbox]):
    blank: ClassVar = {"user_email": "user@example.com", "folders": {}}
    aliases = ("Mail",)

    @read()
    def list_emails(self, folder_name: str = "INBOX", offset: int = 0, limit: int = 10) -> dict[str, Any]:
        """List a folder's emails in full, a page at a time. Returns {emails, emails_range, total_returned_emails,
        total_emails}. Go by each email's timestamp (Unix seconds), not by its position, to tell which is newest.

        Args:
            folder_name: INBOX, SENT, DRAFT or TRASH.
            offset: How many emails to skip.
            limit: The most emails to return.
        """
        folder = self._folder(folder_name)
        require_offset(offset, len(folder))
        emails, span = page(folder, offset, limit)
        return {
            "emails": list(map(_shown, emails)),
            "emails_range": span,
            "total_returned_emails": len(emails),
            "total_emails": len(folder),
        }

    @read()
    def get_email_by_id(self, email_id: str, folder_name: str = "INBOX") -> Email:
        """Get one email and mark it read: email_id, sender, recipients, cc, subject, content, parent_id, attachments
        ({file name: base64, or only the size of a large file}), timestamp and is_read.

        Args:
            email_id: The email's id.
            folder_name: The folder that holds it: INBOX, SENT, DRAFT or TRASH.
        """
        return _shown(self._open(email_id, folder_name))

    @read()
    def get_email_by_index(self, idx: int, folder_name: str = "INBOX") -> Email:
        """Get the email at a position in a folder's list, and mark it read.

        Args:
            idx: The position, from 0. Negative positions count from the end.
            folder_name: INBOX, SENT, DRAFT or TRASH.
        """
        folder = self._folder(folder_name)
        if not -len(folder) <= idx < len(folder):
            raise ToolError(f"there is no position {idx} in {folder_name}, which holds {len(folder)} emails.")
        folder[idx].is_read = True
        return _shown(folder[idx])

    @read()
    def search_emails(self, query: str, folder_name: str = "INBOX") -> list[Email]:
        """List all emails in one folder whose sender, recipients, subject or content contain a text. Cc and
        attachments are not searched.

        Args:
            query: The text to find, as one phrase, in any letter case. There are no search operators.
            folder_name: INBOX, SENT, DRAFT or TRASH.
        """
        folder = self._folder(folder_name)
        return [
            _shown(each)
            for each in folder
            if contains(query, each.sender, *each.recipients, each.subject, each.content)
        ]

    @write(
        {"recipients": same_set, "cc": same_set, "attachment_paths": same_paths},
        FreeText(("subject", "content"), _EMAIL_CHECKERS),
    )
    def send_email(
        self,
        recipients: list[str] | None = None,
        subject: str = "",
        content: str = "",
        cc: list[str] | None = None,
        attachment_paths: list[str] | None = None,
    ) -> str:
        """Send a new email from the user, keep it in SENT and return its id.

        Args:
            recipients: Email addresses, spelled exactly as you found them.
            subject: The subject line.
            content: The body.
            cc: Email addresses to copy.
            attachment_paths: Paths of files on the phone to attach.
        """
        attachments = self._attach(attachment_paths)
        return self._send(recipients, subject, content, cc=cc or [], attachments=attachments)

    @write({"email_id": equal, "attachment_paths": same_paths}, FreeText(("content",), _EMAIL_CHECKERS))
    def reply_to_email(
        self, email_id: str, folder_name: str = "INBOX", content: str = "", attachment_paths: list[str] | None = None
    ) -> str:
        """Reply to an email's sender alone, keep the reply in SENT and return its id. Its subject is the original's
        after "Re: ". A reply to the user's own email goes to the last other person who wrote before it in the thread,
        or else to the user.

        Args:
            email_id: The id of the email to answer.
            folder_name: The folder that holds it: INBOX, SENT, DRAFT or TRASH.
            content: The body of the reply.
            attachment_paths: Paths of files on the phone to attach.
        """
        original = self._find(email_id, folder_name)
        attachments = self._attach(attachment_paths)
        recipients = [self._correspondent(original)]
        return self._send(recipients, f"Re: {original.subject}", content, parent_id=email_id, attachments=attachments)

    @write({"email_id": equal, "folder_name": equal, "recipients": same_set})
    def forward_email(self, email_id: str, recipients: list[str] | None = None, folder_name: str = "INBOX") -> str:
        """Forward an email with its attachments, and mark the original read. The new email has "FWD: " before the
        subject and "> " before the body. It does not name the original's sender, and no text can be added. It is kept
        in SENT, and its id is returned.

        Args:
            email_id: The id of the email to forward.
            recipients: Email addresses, spelled exactly as you found them.
            folder_name: The folder that holds it, in capitals: INBOX, SENT, DRAFT or TRASH.
        """
        original = self._open(email_id, folder_name)
        subject, content = f"FWD: {original.subject}", f"> {original.content}"
        return self._send(recipients, subject, content, parent_id=email_id, attachments=original.attachments or {})

    @write({"email_id": equal, "source_folder_name": same_path, "dest_folder_name": same_path})
    def move_email(self, email_id: str, source_folder_name: str = "INBOX", dest_folder_name: str = "DRAFT") -> str:
        """Move an email to another folder and return its id. To delete one, use delete_email instead.

        Args:
            email_id: The email's id.
            source_folder_name: The folder that holds it, in capitals: INBOX, SENT, DRAFT or TRASH.
            dest_folder_name: The folder to move it to, in capitals.
        """
        destination = _folder_name(dest_folder_name)
        email = self._find(email_id, source_folder_name)
        self._folder(source_folder_name).remove(email)
        return self.add_email(email, destination)

    @write({"email_id": equal})
    def delete_email(self, email_id: str, folder_name: str = "INBOX") -> str:
        """Delete an email, which puts it in TRASH, and return its id.

        Args:
            email_id: The email's id.
            folder_name: The folder that holds it: INBOX, SENT, DRAFT or TRASH.
        """
        return self.move_email(email_id, folder_name, "TRASH")

    @write({"email_id": equal, "folder_name": equal, "path_to_save": same_path})
    def download_attachments(
        self, email_id: str, folder_name: str = "INBOX", path_to_save: str = "Downloads/"
    ) -> list[str]:
        """Save all of an email's attachments as files on the phone, replacing files of the same names. Returns
        their paths. This changes the user's files.

        Args:
            email_id: The email's id.
            folder_name: The folder that holds it, in capitals: INBOX, SENT, DRAFT or TRASH.
            path_to_save: An existing directory.
        """
        attachments = self._find(email_id, folder_name).attachments or {}
        return [
            self.neighbour(SandboxLocalFileSystem).save_attachment(path_to_save, name, encoded)
            for name, encoded in attachments.items()
        ]

    @environment(Notice("medium", "an email arrives", "New email."))
    def reply_to_email_from_user(
        self, sender: str, email_id: str, content: str = "", attachment_paths: list[str] | None = None
    ) -> str:
        """A recipient answers an email that the user sent."""
        original = self._find(email_id, "SENT")
        if sender not in original.recipients:
            raise ToolError(f"{sender!r} is not a recipient of email {email_id}.")
        attachments = self._attach(attachment_paths)
        subject = f"Re: {original.subject}"
        reply = self._compose(sender, [self.state.user_email], subject, content, attachments=attachments)
        reply.parent_id = email_id
        return self.add_email(reply)

    @environment(_NEW_EMAIL)
    def send_email_to_user_only(self, sender: str, subject: str = "", content: str = "") -> str:
        """Someone writes to the user alone."""
        return self.add_email(self._compose(sender, [self.state.user_email], subject, content))

    @environment(_NEW_EMAIL)
    def create_and_add_email(
        self,
        sender: str,
        recipients: list[str] | None = None,
        subject: str = "",
        content: str = "",
        folder_name: FolderName = "INBOX",
    ) -> str:
        """An unread email appears in a folder."""
        return self.add_email(self._compose(sender, recipients, subject, content), folder_name)

    @environment()
    def create_and_add_email_with_time(
        self,
        sender: str,
        recipients: list[str] | None = None,
        subject: str = "",
        content: str = "",
        email_time: str = "",
        folder_name: FolderName = "INBOX",
    ) -> str:
        """A read email appears in a folder, dated `email_time` or else now."""
        email = self._compose(sender, recipients, subject, content, is_read=True)
        if email_time:
            email.timestamp = parse_date(email_time)
        return self.add_email(email, folder_name)

    @environment()
    def send_email_to_user(self, email: Email) -> str:
        """Store a whole record in INBOX."""
        return self.add_email(email)

    @environment()
    def add_email(self, email: Email, folder_name: FolderName = "INBOX") -> str:
        """Store a whole record, which sorts its folder newest first."""
        email.email_id = email.email_id or self.new_id()
        folder = self._folder(folder_name)
        folder.append(email)
        folder.sort(key=lambda each: each.timestamp, reverse=True)
        return email.email_id

    def _compose(self, sender: str, recipients: list[str] | None, subject: str, content: str, **fields: Any) -> Email:
        now = self.phone.now
        return Email(
            sender=sender, recipients=recipients or [], subject=subject, content=content, timestamp=now, **fields
        )

    def _send(self, recipients: list[str] | None, subject: str, content: str, **fields: Any) -> str:
        return self.add_email(self._compose(self.state.user_email, recipients, subject, content, **fields), "SENT")

    def _attach(self, paths: list[str] | None) -> dict[str, str]:
        return dict(self.neighbour(SandboxLocalFileSystem).as_attachment(path) for path in paths or ())

    def _folder(self, name: str) -> list[Email]:
        return self.state.folders[_folder_name(name)].emails

    def _find(self, email_id: str, folder_name: str) -> Email:
        for email in self._folder(folder_name):
            if email.email_id == email_id:
                return email
        raise ToolError(f"there is no email with the id {shorten(email_id)!r} in {folder_name}.")

    def _open(self, email_id: str, folder_name: str) -> Email:
        email = self._find(email_id, folder_name)
        email.is_read = True
        return email

    def _correspondent(self, email: Email) -> str:
        """Follow a thread up to the first sender who is not the user."""
        unvisited = {each.email_id: each for folder in self.state.folders.values() for each in folder.emails}
        while email.sender == self.state.user_email and email.parent_id in unvisited:
            email = unvisited.pop(email.parent_id)
        return email.sender


def _shown(email: Email) -> Email:
    if not email.attachments:
        return email
    shown = copy(email)
    shown.attachments = {name: shown_attachment(encoded) for name, encoded in email.attachments.items()}
    return shown


def _folder_name(name: str) -> FolderName:
    if name.upper() not in _FOLDER_NAMES:
        raise ToolError(unknown("folder", name, _FOLDER_NAMES))
    return cast(FolderName, name.upper())
