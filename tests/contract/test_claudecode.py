from rhachet_conformance import AdapterContract


class TestClaudeCode(AdapterContract):
    slug = "claudecode"
