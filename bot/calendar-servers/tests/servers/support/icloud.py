"""A stand-in for iCloud's CalDAV service, with the quirks that its clients have reported."""

import base64
import datetime as dt
import hashlib
import re
import ssl
import sys
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from serving import command, listen, obey, plain

LOGIN = "Basic " + base64.b64encode(":".join(sys.argv[1:]).encode()).decode()
FRONT, DATA, STRANGER = "caldav.icloud.com", "p42-caldav.icloud.com", "icloud.com.example"
HOME, FAMILY = "/123/calendars/", "/123/calendars/family/"
items, hosts, quirks = {}, set(), {}


def tls():
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        dt.datetime.now(dt.UTC),
    )
    day = dt.timedelta(days=1)
    names = x509.SubjectAlternativeName([x509.DNSName(host) for host in (FRONT, DATA, STRANGER)])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day).add_extension(names, False)
    pem = serialization.Encoding.PEM
    Path("certificate.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    Path("key.pem").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    return context


def etag(text):
    return f'"{hashlib.sha256(text.encode()).hexdigest()[:12]}"'


def found(href, properties):
    return f"<response><href>{href}</href><propstat><prop>{properties}</prop><status>HTTP/1.1 200 OK</status></propstat></response>"


def multistatus(*responses):
    return (
        207,
        {},
        f'<multistatus xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">{"".join(responses)}</multistatus>',
    )


def collection(path, name, component, privilege, kind="calendar"):
    return found(
        HOME + path,
        f"<displayname>{name}</displayname><resourcetype><collection/><C:{kind}/></resourcetype>"
        f"<C:supported-calendar-component-set><C:comp name='{component}'/></C:supported-calendar-component-set>"
        f"<current-user-privilege-set><privilege><{privilege}/></privilege></current-user-privilege-set>",
    )


def front(path):
    if path == "/.well-known/caldav":
        return 301, {"Location": quirks.get("redirect", "/")}, ""
    if path == "/":
        return multistatus(found("/", "<current-user-principal><href>/123/principal/</href></current-user-principal>"))
    if path != "/123/principal/":
        return 404, {}, ""
    home = f"<C:calendar-home-set><href>https://{quirks.get('home', DATA)}:{port}{HOME}</href></C:calendar-home-set>"
    addresses = "<href>/123/principal/</href><href>mailto:anna@example.org</href>"
    return multistatus(found(path, f"{home}<C:calendar-user-address-set>{addresses}</C:calendar-user-address-set>"))


def query(method, path, depth, body):
    if path == HOME:
        return multistatus(
            found(HOME, "<resourcetype><collection/></resourcetype>"),
            collection("family/", "Family &amp; friends", "VEVENT", "write"),
            collection("club/", "Club", "VEVENT", "read"),
            collection("tasks/", "Reminders", "VTODO", "write"),
            collection("inbox/", "Inbox", "VEVENT", "write", "schedule-inbox"),
        )
    request = ElementTree.fromstring(body)
    if path != FAMILY or method == "REPORT" and not request.tag.endswith("calendar-multiget"):
        return 412, {}, ""
    if method == "REPORT":
        asked = [href.text for href in request.iter("{DAV:}href") if items.get(unquote(href.text))]
        data = "<getetag>{}</getetag><C:calendar-data><![CDATA[{}]]></C:calendar-data>"
        return multistatus(*(found(h, data.format(etag(items[unquote(h)]), items[unquote(h)])) for h in asked))
    version = etag(repr(items))
    itself = found(
        FAMILY[:-1], f'<getetag>{version}</getetag><getctag xmlns="http://calendarserver.org/ns/">{version}</getctag>'
    )
    members = [found(escape(quote(href)), f"<getetag>{etag(text)}</getetag>") for href, text in items.items()]
    return multistatus(itself, *(members if depth == "1" else []))


def write(environ, path, body):
    held = items.get(path)
    condition = (environ.get("HTTP_IF_MATCH"), environ.get("HTTP_IF_NONE_MATCH"))
    if condition != ((etag(held), None) if held else (None, "*")):
        return 412 if held or body else 404, {}, ""
    if not body:
        del items[path]
    elif "DTEND" not in body or any(f"TZID:{zone}" not in body for zone in re.findall(r"TZID=([^:;]+)", body)):
        return 400, {}, ""
    else:
        items[path] = body.replace("END:VEVENT", "X-APPLE-TRAVEL-ADVISORY-BEHAVIOR:AUTOMATIC\r\nEND:VEVENT")
    return quirks.pop("after_write", 204), {}, ""


def handle(environ, body):
    method, path, host = environ["REQUEST_METHOD"], environ["PATH_INFO"], environ["HTTP_HOST"].split(":")[0]
    hosts.add(host)
    if environ.get("HTTP_AUTHORIZATION") != LOGIN:
        return 401, {}, ""
    if "reply" in quirks:
        return 207, {}, quirks["reply"][0] * quirks["reply"][1]
    if "allprop" in body or method == "PROPFIND" and environ.get("HTTP_DEPTH") not in ("0", "1"):
        return 400, {}, ""
    if host != DATA:
        return front(path)
    if method == "GET":
        return (200, {"ETag": "W/" + etag(items[path])}, items[path]) if items.get(path) else (404, {}, "")
    return (
        write(environ, path, body) if method in ("PUT", "DELETE") else query(method, path, environ["HTTP_DEPTH"], body)
    )


@command
def quirk(name, value):
    quirks[name] = value


@command
def save(name, text):
    """An item with no text is listed, but gives 404."""
    items[FAMILY + name] = text


@command
def visited():
    return sorted(hosts)


port = listen(plain(handle), tls())
obey(f"https://{FRONT}:{port}/")
