"""Each provider of AWS keys, against mocks on loopback."""

import datetime
import json
import re
import socket
import ssl
import time
import urllib.parse

import pytest
from conftest import photo, run_python
from PIL import Image
from servers import MockServer, isolated, make_certificate, require_servers, signature

import framefeed

pytestmark = isolated
URL = "s3://bucket/a.png"


class Account:
    """Issues keys that expire, and refuses as S3 does a request that they have not signed."""

    def __init__(self):
        self.lifetime, self.expiries, self.refusals = 3600, {}, []

    def issue(self):
        name = f"KEY{len(self.expiries)}"
        self.expiries[name] = int(time.time() + self.lifetime)
        expiry = datetime.datetime.fromtimestamp(self.expiries[name], datetime.UTC)
        return {
            "AccessKeyId": name,
            "SecretAccessKey": f"secret of {name}",
            "Token": f"token-{name}",
            "SessionToken": f"token-{name}",
            "Expiration": expiry.strftime("%Y-%m-%dT%H:%M:%SZ"),
        }

    def as_json(self, request=None):
        return 200, {}, json.dumps({"Code": "Success", "Version": 1} | self.issue()).encode()

    def check(self, request):
        fields = re.fullmatch(
            r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), ?SignedHeaders=(\S+), ?Signature=(\w+)",
            request.headers.get("Authorization", ""),
        )
        if not fields or fields[4] != signature(request, *fields.groups()[:3]):
            return self.refuse(403, "AccessDenied")
        if request.headers["x-amz-security-token"] != f"token-{fields[1]}":
            return self.refuse(400, "InvalidToken")
        return self.refuse(400, "ExpiredToken") if time.time() > self.expiries[fields[1]] else None

    def refuse(self, status, code):
        self.refusals.append(code)
        return status, {}, f"<Error><Code>{code}</Code></Error>".encode()


@pytest.fixture
def account():
    return Account()


@pytest.fixture
def s3(account, tmp_path, monkeypatch):
    (tmp_path / "bucket").mkdir()
    Image.fromarray(photo(20, 30)).save(tmp_path / "bucket/a.png")
    monkeypatch.setenv("no_proxy", "*")
    with MockServer(tmp_path) as server:
        server.intercept = account.check
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", server.url)
        yield server


@pytest.fixture
def container(account, tmp_path, monkeypatch):
    with MockServer(tmp_path) as server:
        server.intercept = account.as_json
        monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", f"{server.url}/keys")
        monkeypatch.setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN", "pod")
        yield server


def use_instance(monkeypatch, endpoint):
    monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", endpoint)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "false")


def test_a_profile(s3, account, tmp_path, monkeypatch):
    def write_new_keys():
        keys = account.issue()
        (tmp_path / "credentials").write_text(
            f"[work]\naws_access_key_id={keys['AccessKeyId']}\naws_session_token={keys['Token']}\n"
            f"aws_secret_access_key={keys['SecretAccessKey']}\n"
        )

    write_new_keys()
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    assert framefeed.image_size(URL) == (20, 30)
    # A profile tells no expiry, so its file is read again when its keys are refused.
    account.expiries["KEY0"] = 0
    write_new_keys()
    assert framefeed.image_size(URL) == (20, 30) and account.refusals == ["ExpiredToken"]


def test_a_credential_process(s3, account, tmp_path, monkeypatch):
    (tmp_path / "keys.json").write_bytes(account.as_json()[2])
    (tmp_path / "config").write_text(f"[default]\ncredential_process = cat {tmp_path}/keys.json\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    assert framefeed.image_size(URL) == (20, 30)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[profile other]", "AWS_PROFILE names the profile 'work', which is neither in"),
        ("credential_process = false", "credential_process of the AWS profile 'work' gave no keys"),
        ("credential_process = echo {}", "credential_process of the AWS profile 'work' gave no"),
        ("aws_access_key_id = KEY", "'work' gave no keys .* needs both"),
        ("role_arn = arn:aws:iam::0:role/a\nsource_profile = none", "'work' gave no .*role_arn"),
        (
            "role_arn = arn:aws:iam::0:role/a\nweb_identity_token_file = none",
            "web identity gave no",
        ),
        ("sso_session = mine", "export-credentials --profile work"),
    ],
)
def test_a_profile_that_fails_does_not_give_way_to_the_machines_role(
    s3, container, tmp_path, monkeypatch, text, message
):
    heading = "" if text.startswith("[") else "[profile work]\n"
    (tmp_path / "config").write_text(f"{heading}{text}\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    monkeypatch.setenv("AWS_ENDPOINT_URL_STS", "localhost")
    with pytest.raises(PermissionError, match=message):
        framefeed.image_size(URL)
    assert s3.requests == container.requests == []


def test_a_profile_without_keys_leaves_them_to_the_machine(s3, container, tmp_path, monkeypatch):
    (tmp_path / "config").write_text("[profile work]\nregion = eu-west-1\n")
    (tmp_path / "credentials").write_text("")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    assert framefeed.image_size(URL) == (20, 30) and len(container.requests) == 1


def test_keys_outlast_a_failed_renewal_until_they_expire(s3, account, container):
    account.lifetime = 9
    framefeed.image_size(URL)
    container.intercept = lambda request: (403, {}, b"")
    time.sleep(max(account.expiries["KEY0"] - time.time() - 3.5, 0))
    assert framefeed.image_size(URL) == (20, 30) and len(container.requests) > 1
    time.sleep(max(account.expiries["KEY0"] - time.time() + 1.1, 0))
    with pytest.raises(PermissionError, match="check AWS_CONTAINER_CREDENTIALS_FULL_URI"):
        framefeed.image_size(URL)


@pytest.fixture
def sts(account, tmp_path, monkeypatch):
    require_servers()
    make_certificate(tmp_path, "DNS:localhost")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")

    def assume_role(request):
        keys = "".join(f"<{name}>{value}</{name}>" for name, value in account.issue().items())
        action = urllib.parse.parse_qs(request.body.decode())["Action"][0]
        result = f"<{action}Result><Credentials>{keys}</Credentials></{action}Result>"
        answer = f"<{action}Response>{result}</{action}Response>"
        return 200, {}, answer.encode()

    # aws-c-auth takes this endpoint as a host's name, with the usual port.
    with MockServer(tmp_path, tls, port=443) as server:
        server.intercept = assume_role
        monkeypatch.setenv("AWS_ENDPOINT_URL_STS", "localhost")
        monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / "certificate.pem"))
        monkeypatch.setenv("AWS_REGION", "eu-west-1")
        yield server


def test_web_identity(s3, sts, tmp_path, monkeypatch):
    (tmp_path / "token").write_text("from-the-cluster")
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::000000000000:role/test")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    assert framefeed.image_size(URL) == (20, 30)
    assert urllib.parse.parse_qs(sts.requests[0].body)[b"WebIdentityToken"] == [b"from-the-cluster"]


@pytest.mark.parametrize(
    "source", ["source_profile = base", "web_identity_token_file = {folder}/token"]
)
def test_a_profiles_role_is_refused_and_then_given(s3, sts, tmp_path, monkeypatch, source):
    (tmp_path / "token").write_text("from-the-cluster")
    (tmp_path / "config").write_text(
        "[profile base]\naws_access_key_id = BASE\naws_secret_access_key = made-up\n"
        f"[profile work]\nrole_arn = arn:aws:iam::0:role/a\n{source.format(folder=tmp_path)}\n"
    )
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    assume_role, sts.intercept = sts.intercept, lambda request: (403, {}, b"")
    with pytest.raises(PermissionError, match="the AWS profile 'work'"):
        framefeed.image_size(URL)
    assert sts.requests and s3.requests == []
    sts.intercept = assume_role
    assert framefeed.image_size(URL) == (20, 30)


def test_an_instance(s3, account, tmp_path, monkeypatch):
    def metadata(request):
        if request.path == "/latest/api/token":
            return 200, {}, b"session"
        if request.headers["x-aws-ec2-metadata-token"] != "session":
            return 401, {}, b""
        return account.as_json() if request.path.endswith("/role") else (200, {}, b"role")

    with MockServer(tmp_path) as instance:
        instance.intercept = metadata
        use_instance(monkeypatch, instance.url)
        assert framefeed.image_size(URL) == (20, 30)


def test_a_run_outlives_three_expiries(s3, account, container, tmp_path):
    account.lifetime = 3
    (tmp_path / "list.csv").write_text(f"{URL},0\n" * 8)
    loader = framefeed.Loader(
        {"dataset": {"name": "Images", "list": tmp_path / "list.csv"}, "threads": 4}
    )
    while sum(expiry < time.time() for expiry in account.expiries.values()) < 3:
        assert len(list(loader)) == 8
    assert account.refusals == [] and len(container.requests) < 10
    assert container.requests[0].headers["Authorization"] == "pod"


def test_an_open_reader_and_a_forked_child_get_new_keys(s3, account, container, tmp_path):
    account.lifetime = 2
    (tmp_path / "bucket/large").write_bytes(bytes(1 << 20))
    run_python(
        """
        import os, time
        from framefeed import _native
        source = _native.Source.file("s3://bucket/large")
        time.sleep(2.1)
        if (child := os.fork()) == 0:
            os._exit(source.read(500_000, 1) != bytes(1))
        assert source.read(900_000, 1) == bytes(1) and os.waitpid(child, 0)[1] == 0
        """
    )
    assert account.refusals == [] and len(account.expiries) == 3


def test_anonymous_use_asks_a_silent_instance_only_once(s3, monkeypatch):
    s3.intercept = lambda request: None
    with socket.create_server(("127.0.0.1", 0)) as silent:
        use_instance(monkeypatch, f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert [framefeed.image_size(URL) for _ in range(3)] == [(20, 30)] * 3
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert not any("Authorization" in request.headers for request in s3.requests)


def test_a_machines_keys_do_not_shut_it_out_of_a_public_bucket(s3, container):
    s3.intercept = lambda request: (403, {}, b"") if "Authorization" in request.headers else None
    framefeed.image_size(URL)
    s3.requests.clear()
    assert framefeed.image_size(URL) == (20, 30) and len(s3.requests) == 1


def test_a_refusal_names_its_likely_causes(s3):
    with pytest.raises(
        PermissionError, match=r"403 AccessDenied.*no AWS keys were found.*missing key"
    ):
        framefeed.image_size(URL)


@pytest.mark.parametrize("key", ["./cat/a.png", "cat/./a.png", "cat/a\x01\r\n b+.png"])
def test_odd_keys_are_listed_and_signed_as_they_are(s3, account, container, tmp_path, key):
    def store(request):
        if refusal := account.check(request):
            return refusal
        if "list-type=2" in request.path:
            entry = f"<Contents><Key>{urllib.parse.quote_plus('top/' + key)}</Key></Contents>"
            page = f"<ListBucketResult><EncodingType>url</EncodingType>{entry}</ListBucketResult>"
            return 200, {}, page.encode()
        found = urllib.parse.unquote(request.path) == f"/bucket/top/{key}"
        return (200, {}, (tmp_path / "bucket/a.png").read_bytes()) if found else (404, {}, b"")

    s3.intercept = store
    dataset = framefeed.Dataset({"dataset": {"name": "Images", "root": "s3://bucket/top"}})
    assert dataset.classes == ["cat"] and dataset[0]["image"].shape == (20, 30, 3)
