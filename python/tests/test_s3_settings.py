"""Profiles, regions, addressing and paying, against mocks on loopback. botocore is the model."""

import re
import ssl

import pytest
from conftest import photo
from PIL import Image
from servers import MockServer, isolated, make_certificate, require_servers, signature

import framefeed

pytestmark = isolated
URL = "s3://bucket/a.png"
KEYS = "aws_access_key_id = KEY\naws_secret_access_key = secret of KEY\n"
LISTING = b"<ListBucketResult><Contents><Key>cat/a.png</Key></Contents></ListBucketResult>"


def signed(request):
    """The region and the headers of a request's signature, which must be right."""
    key, scope, headers, claimed = re.fullmatch(
        r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), ?SignedHeaders=(\S+), ?Signature=(\w+)",
        request.headers["Authorization"],
    ).groups()
    assert claimed == signature(request, key, scope, headers)
    return scope.split("/")[1], headers.split(";")


def regions(server):
    return [signed(request)[0] for request in server.requests]


@pytest.fixture
def s3(tmp_path, monkeypatch):
    Image.fromarray(photo(20, 30)).save(tmp_path / "a.png")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("FRAMEFEED_HTTP_RETRIES", "0")
    with MockServer(tmp_path) as server:
        server.serve = lambda request: (
            (200, {}, LISTING if "list-type" in request.path else (tmp_path / "a.png").read_bytes())
        )
        server.intercept = server.serve
        yield server


@pytest.fixture
def profile(s3, tmp_path, monkeypatch):
    """Writes and chooses a profile with keys, whose text may have {url} and {port}."""

    def write(text):
        text = text.format(url=s3.url, port=s3.server_port)
        (tmp_path / "config").write_text(f"[profile work]\n{text}\n")

    (tmp_path / "credentials").write_text(f"[work]\n{KEYS}")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    return write


@pytest.mark.parametrize(
    "text",
    [
        "endpoint_url = {url}/",
        "endpoint_url = {url}/no\nservices = mine\n[services mine]\ns3 =\n  endpoint_url = {url}",
        "endpoint_url = {url}\nservices = mine\n[services mine]\nsts =\n  endpoint_url = {url}/sts",
        "s3 =\n  endpoint_url = {url}",
    ],
)
def test_a_profiles_endpoint_and_region(s3, profile, text):
    profile(f"region = auto\n{text}")
    assert framefeed.image_size(URL) == (20, 30)
    assert regions(s3) == ["auto"] and s3.requests[0].path == "/bucket/a.png"


def test_variables_come_before_the_profile_and_an_edit_takes_effect(s3, profile, monkeypatch):
    def next_request():
        framefeed.image_size(URL)
        return s3.requests[-1].path.split("/")[1], regions(s3)[-1]

    profile("endpoint_url = {url}/first")
    assert next_request() == ("first", "us-east-1")
    profile("endpoint_url = {url}/second\nregion = profile")
    assert next_request() == ("second", "profile")
    monkeypatch.delenv("AWS_PROFILE")
    monkeypatch.setenv("AWS_DEFAULT_PROFILE", "work")
    assert next_request() == ("second", "profile")
    for endpoint, region, name in (
        ("AWS_ENDPOINT_URL", "AWS_DEFAULT_REGION", "third"),
        ("AWS_ENDPOINT_URL_S3", "AWS_REGION", "fourth"),
    ):
        monkeypatch.setenv(endpoint, f"{s3.url}/{name}")
        monkeypatch.setenv(region, name)
        assert next_request() == (name, name)


def test_a_profiles_certificates(s3, profile, tmp_path, monkeypatch):
    require_servers()
    monkeypatch.delenv("AWS_CA_BUNDLE", raising=False)
    make_certificate(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    with MockServer(tmp_path, tls) as server:
        server.intercept = s3.serve
        profile(f"endpoint_url = {server.url}\nca_bundle = {tmp_path}/certificate.pem")
        assert framefeed.image_size(URL) == (20, 30)


@pytest.mark.parametrize("by_variable", [False, True])
def test_virtual_hosts(s3, profile, monkeypatch, by_variable):
    # libcurl takes every name below localhost for loopback.
    style = "path" if by_variable else "virtual"
    profile(f"endpoint_url = http://localhost:{{port}}\ns3 =\n  addressing_style = {style}")
    if by_variable:
        monkeypatch.setenv("AWS_S3_ADDRESSING_STYLE", "virtual")
    (sample,) = framefeed.Dataset({"dataset": {"name": "Images", "root": "s3://bucket"}})
    assert sample["image"].shape == (20, 30, 3) and set(regions(s3)) == {"us-east-1"}
    assert {(r.headers["Host"], r.path.partition("?")[0]) for r in s3.requests} == {
        (f"bucket.localhost:{s3.server_port}", path) for path in ("/", "/cat/a.png")
    }


def test_the_requester_pays_only_when_told_to(s3, profile, monkeypatch):
    def charge(request):
        agrees = request.headers["x-amz-request-payer"] == "requester"
        return s3.serve(request) if agrees else (403, {}, b"")

    s3.intercept = charge
    profile("endpoint_url = {url}")
    config = {"dataset": {"name": "Images", "root": "s3://bucket"}}
    with pytest.raises(PermissionError, match="set AWS_REQUEST_PAYER=requester"):
        framefeed.Dataset(config)
    s3.requests.clear()
    monkeypatch.setenv("AWS_REQUEST_PAYER", "requester")
    assert framefeed.Dataset(config)[0]["image"].shape == (20, 30, 3)
    assert all("x-amz-request-payer" in signed(request)[1] for request in s3.requests)


def refusal(status, code, headers=None, more=""):
    return status, headers or {}, f"<Error><Code>{code}</Code>{more}</Error>".encode()


@pytest.mark.parametrize(
    "wrong_region",
    [
        lambda region: refusal(301, "PermanentRedirect", {"x-amz-bucket-region": region}),
        lambda region: refusal(403, "AccessDenied", {"x-amz-bucket-region": region}),
        lambda region: refusal(
            400, "AuthorizationHeaderMalformed", more=f"<Region>{region}</Region>"
        ),
    ],
)
def test_each_buckets_region_is_learnt_once(s3, profile, wrong_region):
    def store(request):
        region = request.path.split("/")[1]
        return s3.serve(request) if signed(request)[0] == region else wrong_region(region)

    s3.intercept = store
    profile("endpoint_url = {url}\nregion = home")
    for bucket in ["home", "east", "west"] * 2:
        assert framefeed.image_size(f"s3://{bucket}/a.png") == (20, 30)
    assert regions(s3) == ["home", "home", "east", "home", "west", "home", "east", "west"]


def test_the_bucket_is_asked_if_an_objects_refusal_names_no_region(s3, profile):
    def store(request):
        if signed(request)[0] == "af-south-1":
            return s3.serve(request)
        headers = {} if request.path.endswith(".png") else {"x-amz-bucket-region": "af-south-1"}
        return refusal(400, "IllegalLocationConstraintException", headers)

    s3.intercept = store
    profile("endpoint_url = {url}")
    assert framefeed.image_size(URL) == (20, 30) and len(s3.requests) == 3


@pytest.mark.parametrize(
    ("named", "advice"), [("eu-west-1", "eu-west-1"), ("a.b/c", "the bucket's region")]
)
def test_a_region_that_cannot_be_followed(s3, profile, named, advice):
    s3.intercept = lambda _: refusal(301, "PermanentRedirect", {"x-amz-bucket-region": named})
    profile("endpoint_url = {url}")
    with pytest.raises(framefeed.FileError, match=f"set AWS_REGION to {advice}, and check that"):
        framefeed.image_size(URL)
    assert len(s3.requests) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("endpoint_url = localhost:{port}", "endpoint_url of the AWS profile 'work' must start"),
        ("endpoint_url = {url}\nregion = a/b", "region of the AWS profile 'work' must be a name"),
        ("endpoint_url = {url}\nservices = none", r"names the section \[services none\]"),
        ("endpoint_url = {url}\ns3 =\n  addressing_style = host", "must be auto, path or virtual"),
        ("endpoint_url = {url}\nregion", "config cannot be parsed"),
    ],
)
def test_a_bad_setting_is_named(s3, profile, text, message):
    profile(text)
    with pytest.raises(framefeed.FileError, match=message):
        framefeed.image_size(URL)
    assert s3.requests == []
