from rhachet_conformance import LiveContract


class TestClaudeCode(LiveContract):
    slug = "claudecode"


class TestOpencode(LiveContract):
    slug = "opencode"


class TestGemini(LiveContract):
    slug = "gemini"


class TestCodex(LiveContract):
    slug = "codex"
