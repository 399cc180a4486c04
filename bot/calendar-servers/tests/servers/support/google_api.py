"""A stand-in for Google. Every path, parameter, scope, request and reply must fit Google's discovery documents."""

import base64
import datetime as dt
import hashlib
import json
import re
import secrets
import sys
import time
from importlib.metadata import distribution
from urllib.parse import parse_qsl, urlencode, urlsplit

import google_data as data
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from google_data import Refusal
from serving import command, listen, obey, plain

CLIENT_ID, CLIENT_SECRET, REFRESH_TOKEN = sys.argv[1:]
FOLDER = distribution("google-api-python-client").locate_file("googleapiclient/discovery_cache/documents")
DOCUMENTS = [json.loads((FOLDER / name).read_text()) for name in ("calendar.v3.json", "tasks.v1.json")]
SCOPES = {scope for document in DOCUMENTS for scope in document["auth"]["oauth2"]["scopes"]}
TYPES = {"string": str, "boolean": bool, "integer": int, "array": list, "object": dict}
refresh_tokens, access_tokens, codes, keys, faults = {REFRESH_TOKEN: SCOPES}, {}, {}, [], []


def validate(value, schema, document):
    schema = document["schemas"].get(schema.get("$ref"), schema)
    if value is None:
        return
    assert isinstance(value, TYPES[schema["type"]]), f"{value!r} is not of type {schema['type']}"
    if schema.get("format") == "date-time":
        assert dt.datetime.fromisoformat(value).tzinfo, f"{value} has no offset"
    elif schema.get("format") == "date":
        dt.date.fromisoformat(value)
    elif isinstance(value, list):
        for item in value:
            validate(item, schema["items"], document)
    elif isinstance(value, dict):
        for key, item in value.items():
            validate(item, schema.get("additionalProperties") or schema["properties"][key], document)


def route(verb, path):
    for document in DOCUMENTS:
        for resource, described in document["resources"].items():
            for name, method in described["methods"].items():
                pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", "/" + document["servicePath"] + method["path"])
                if method["httpMethod"] == verb and (match := re.fullmatch(pattern, path)):
                    return document, method, getattr(data, f"{resource}_{name}"), match.groupdict()
    raise AssertionError(f"no method at {verb} {path}")


def call(environ, body):
    document, method, function, names = route(environ["REQUEST_METHOD"], environ["PATH_INFO"])
    scopes = access_tokens.get(environ.get("HTTP_AUTHORIZATION"))
    if not scopes:
        raise Refusal(401, "authError")
    if not scopes & set(method["scopes"]):
        raise Refusal(403, "insufficientPermissions")
    if names.get("calendarId", data.CALENDAR) != data.CALENDAR or names.get("tasklist", "chores") != "chores":
        raise Refusal(404, "notFound")
    query = dict(parse_qsl(environ["QUERY_STRING"])) | names
    for name, value in query.items():
        described = method["parameters"][name]
        assert value in described.get("enum", ["true", "false"] if described["type"] == "boolean" else [value])
    request = json.loads(body) if "request" in method else None
    validate(request, method.get("request", {}), document)
    is_service_account = len(scopes) == 1
    if is_service_account and (request or {}).get("attendees"):
        raise Refusal(403, "forbiddenForServiceAccounts")
    if method["httpMethod"] in ("PATCH", "DELETE"):
        held = data.event(query) if "eventId" in query else data.tasks_get(query, None)
        if environ["HTTP_IF_MATCH"] != held["etag"]:
            raise Refusal(412, "conditionNotMet")
    reply = function(query, request)
    validate(reply, method.get("response", {}), document)
    if method["httpMethod"] != "GET" and faults:
        raise Refusal(*faults.pop())
    return reply


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


def token(form):
    lasting = {}
    if form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer":
        message, _, signature = form["assertion"].rpartition(".")
        keys[0].public_key().verify(decoded(signature), message.encode(), padding.PKCS1v15(), hashes.SHA256())
        header, claims = (json.loads(decoded(part)) for part in message.split("."))
        assert (header["alg"], claims["aud"], claims["iss"]) == ("RS256", url + "token", "butler@service.example")
        assert claims["iat"] <= time.time() < claims["exp"] <= claims["iat"] + 3600
        scopes = set(claims["scope"].split())
    elif (form["client_id"], form["client_secret"]) != (CLIENT_ID, CLIENT_SECRET):
        return 401, {"error": "invalid_client"}
    elif form["grant_type"] == "refresh_token":
        scopes = refresh_tokens.get(form["refresh_token"])
    elif asked := codes.pop(form["code"], None):
        assert decoded(asked["code_challenge"]) == hashlib.sha256(form["code_verifier"].encode()).digest()
        assert (form["grant_type"], form["redirect_uri"]) == ("authorization_code", asked["redirect_uri"])
        lasting = {"refresh_token": secrets.token_hex()}
        scopes = refresh_tokens[lasting["refresh_token"]] = set(asked["scope"].split())
    else:
        scopes = None
    if not scopes:
        return 400, {"error": "invalid_grant", "error_description": str(form)}
    access = secrets.token_hex()
    access_tokens[f"Bearer {access}"] = scopes
    return 200, {"access_token": access, "expires_in": 3599, "scope": " ".join(scopes)} | lasting


def handle(environ, body):
    try:
        status, reply = token(dict(parse_qsl(body))) if environ["PATH_INFO"] == "/token" else (200, call(environ, body))
    except Refusal as refusal:
        status, reply = refusal.args[0], {"error": {"errors": [{"reason": refusal.args[1]}]}}
    return (204, {}, "") if reply is None else (status, {"Content-Type": "application/json"}, json.dumps(reply))


@command
def consent(link):
    """Allows access, and returns the address that the browser ends on."""
    asked = dict(parse_qsl(urlsplit(link).query))
    fixed = {"client_id": CLIENT_ID, "response_type": "code", "access_type": "offline", "code_challenge_method": "S256"}
    assert fixed.items() <= asked.items() and set(asked["scope"].split()) <= SCOPES
    code = "4/" + secrets.token_hex()
    codes[code] = asked
    return f"{asked['redirect_uri']}?{urlencode({'state': asked['state'], 'code': code})}"


@command
def service_account():
    keys.append(rsa.generate_private_key(65537, 2048))
    pem = keys[0].private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return {"type": "service_account", "client_email": "butler@service.example", "private_key": pem.decode()}


@command
def expire(what):
    """Expires 'access' tokens, 'refresh' tokens or 'sync' tokens."""
    if what == "sync":
        data.oldest_token[0] = next(data.versions)
    else:
        {"access": access_tokens, "refresh": refresh_tokens}[what].clear()


@command
def fail_after_write(status, reason):
    faults.append((status, reason))


@command
def stranded_proxy() -> str:
    """The address of a proxy that has lost the server behind it."""
    port = listen(plain(lambda *_: (404, {}, "404 page not found")))
    return f"http://127.0.0.1:{port}/"


@command
def app(method, query, body):
    """Calls a method as Google's own app would."""
    return getattr(data, method)(query, body)


@command
def mails():
    return data.mails


url = f"http://127.0.0.1:{listen(plain(handle))}/"
obey(url)
