from rhachet_conformance import AdapterContract


class TestGemini(AdapterContract):
    slug = "gemini"
