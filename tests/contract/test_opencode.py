from rhachet_conformance import AdapterContract


class TestOpencode(AdapterContract):
    slug = "opencode"
