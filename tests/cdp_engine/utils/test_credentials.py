from cdp_engine.utils.credentials import is_credential_name, looks_like_credential


def test_credential_names():
    credentials = ["Authorization", "Set-Cookie", "X-Api-Key", "x-csrftoken", "accessToken", "PHPSESSID", "id_token"]
    others = ["Access-Control-Allow-Credentials", "WWW-Authenticate", "pageToken", "author", "passenger", "key"]
    assert list(filter(is_credential_name, credentials + others)) == credentials


def test_credential_values():
    credentials = [("key", "9f8e7d6c5b4a3210"), ("user", '{"id": 1, "token": "abc"}'), ("a", "eyJhbGciOiJI.eyJzdWIi.x")]
    others = [("key", "name"), ("code", "US"), ("theme", "midnight"), ("hasToken", "true"), ("id", "9f8e7d6c5b4a3210")]
    assert [pair for pair in credentials + others if looks_like_credential(*pair)] == credentials
