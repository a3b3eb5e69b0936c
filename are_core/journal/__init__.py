"""The journal of replies, through which a reply is paid for once."""
