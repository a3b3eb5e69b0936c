"""The environment variables that a command is started with."""

import os
import re
from collections.abc import Collection

from adapters.external.protocols import VENDORS
from adapters.external.protocols.openai_style import OPENAI
from are_core.base.redaction import redact
from are_core.errors import InputError, shorten

# Wider than what traces redact: a variable that is held back can be asked for, but a key that is handed on is gone.
_SECRET_NAME = re.compile(r"(^|_)(\w*KEYS?|TOKEN|SECRETS?|\w*PASSWORD|PASSWD|CREDENTIALS?)\d*(_|$)", re.IGNORECASE)


def inherited_variables(pass_env: Collection[str]) -> dict[str, str]:
    """Return our own variables, without those that may hold a key unless they are asked for."""
    variables = {name: value for name, value in os.environ.items() if name in pass_env or not _SECRET_NAME.search(name)}
    # A proxy could not reach our loopback address, and should not see the token.
    direct = variables.get("no_proxy") or variables.get("NO_PROXY")
    direct = direct if direct == "*" else ",".join(filter(None, [direct, "127.0.0.1"]))
    return {"PYTHONIOENCODING": "utf-8"} | variables | {"NO_PROXY": direct, "no_proxy": direct}


def model_variables(origin: str, token: str, pass_env: Collection[str] = (), *, intercept: bool) -> dict[str, str]:
    """Point OpenAI's SDKs at the gateway, or with `intercept` every vendor's.

    A vendor is left out if the user hands on a key or a server of their own for it.
    """
    variables: dict[str, str] = {}
    for vendor in VENDORS if intercept else [OPENAI]:
        own = dict.fromkeys(vendor.url_variables, origin + vendor.base_path) | dict.fromkeys(
            vendor.key_variables, token
        )
        if {*own, *vendor.other_key_variables}.isdisjoint(pass_env):
            variables |= own | {name: "1" for name in vendor.upload_switches if name not in os.environ}
    return variables


def passed_secrets(pass_env: Collection[str]) -> list[str]:
    """Return the keys among the variables that were asked for."""
    return [os.environ[name] for name in pass_env if _SECRET_NAME.search(name) and len(os.environ.get(name, "")) >= 8]


def checked_names(pass_env: object) -> list[str]:
    """Return the option `pass_env` as a list of variables that are set. Raises `InputError`."""
    names = [pass_env] if isinstance(pass_env, str) else pass_env
    # The value is not shown, in case it is the key itself.
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) and name.isidentifier() for name in names):
        raise InputError("pass_env should list the names of environment variables, without their values.")
    for name in names:
        if name not in os.environ:
            raise InputError(f"pass_env: the environment variable {shorten(redact(name), 40)} is not set.")
    return list(names)
