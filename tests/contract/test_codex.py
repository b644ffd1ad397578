from rhachet_conformance import AdapterContract


class TestCodex(AdapterContract):
    slug = "codex"
