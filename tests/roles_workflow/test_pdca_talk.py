"""Triggers and phase guidance."""

import json
import re

import pytest


def test_hook_11_a_request_to_verify_points_to_the_gap_detector(repo, pdca):
    context = pdca.talk("Please verify the implementation against the design document").context
    brief = re.search(r"the gap-detector\. If so, follow (\S+)\.$", context)[1]
    assert "Match Rate: N%" in repo.read(brief)


def test_hook_12_korean_triggers_the_code_analyzer(pdca):
    assert "the code-analyzer" in pdca.talk("코드 품질을 분석해주세요").context


def test_hook_13_japanese_triggers_the_code_analyzer(pdca):
    assert "the code-analyzer" in pdca.talk("コードの品質をレビューしてください").context


@pytest.mark.parametrize(
    ("prompt", "agent"),
    [
        ("请验证这个实现", "gap-detector"),
        ("请优化这段代码", "pdca-iterator"),
        ("OPTIMIZE the query", "pdca-iterator"),
        ("보고서를 작성해줘", "report-generator"),
        ("Write a summary, then review and compare them", "gap-detector"),
    ],
)
def test_the_first_agent_with_a_trigger_is_named_and_its_brief_exists(repo, pdca, prompt, agent):
    (found,) = re.findall(r"work for the (\S+)\. If so, follow (\S+)\.", pdca.talk(prompt).context)
    assert found[0] == agent
    assert agent in repo.read(found[1])


def test_hook_14_a_fullstack_request_names_the_dynamic_skill_and_a_new_feature(pdca):
    context = pdca.talk("I need to build a fullstack login system with database").context
    assert "the dynamic skill" in context
    assert "pdca plan fullstack-login`" in context


@pytest.mark.parametrize(
    ("prompt", "skill"),
    [
        ("A landing page, please", "starter"),
        ("このAPIを直して", "dynamic"),
        ("拆成微服务", "enterprise"),
    ],
)
def test_a_skill_is_suggested_but_not_activated(pdca, prompt, skill):
    assert f"the {skill} skill" in pdca.talk(prompt).context
    assert pdca.status("activeSkill") is None


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        ("Create a new user-auth feature", "user-auth"),
        ("please implement the Dark Mode feature", "dark-mode"),
        ("I want a feature called 'export'", "export"),
        ("Create a new feature", "FEATURE"),
        ("새 결제 기능을 만들어줘", "결제"),
        ("新しい検索機能を追加して", "検索"),
        ("创建一个新的支付功能", "支付"),
        ("New feature: dark mode", "dark-mode"),
        ("Don't touch the API, but add a feature called `export`", "export"),
        ("글을 검색하는 기능을 추가해줘", "FEATURE"),
        ("做一个搜索功能", "搜索"),
    ],
)
def test_hook_15_a_new_feature_is_named_with_the_command_that_plans_it(pdca, prompt, name):
    assert f"`.agent/bin/rhachet run pdca plan {name}`" in pdca.talk(prompt).context


@pytest.mark.parametrize(
    "prompt",
    [
        "Implement the search feature",
        "Add a test for the export feature",
        "Make the build system fast",
        "Do not create a new export feature yet",
        "Create a new feature branch for this fix",
        "Add a feature flag for the checkout",
        "Add a system prompt to the request",
        "Remove the feature called export",
        "Why does the module named utils fail to import?",
        "Is the new feature for admins only?",
        "기능을 추가하지 말고 버그만 고쳐줘",
        "결제 기능 구현이 끝났어?",
        "이 기능을 구현해줘",
        "この機能を実装して",
        "機能を追加しないでください",
        "不要添加新功能",
        "实现该功能",
        "添加测试来覆盖搜索功能",
    ],
)
def test_work_on_what_exists_is_not_a_new_feature(pdca, prompt):
    pdca.given("do", "search")
    assert "new feature" not in pdca.talk(prompt).context


@pytest.mark.parametrize(
    ("prompt", "noted"),
    [
        ("do something", True),
        ("fix it", True),
        ("maybe we could make it all a bit nicer", True),
        ("뭔가 해줘", True),
        ("fix the button", False),
        ("maybe fix a.py", False),
        ("make the whole thing a good deal nicer", False),
    ],
)
def test_hook_16_three_signs_make_a_prompt_ambiguous(pdca, prompt, noted):
    assert ("ambiguous" in pdca.talk(prompt).context) == noted


def test_hook_17_a_prompt_under_three_characters_gets_no_answer(pdca):
    assert pdca.talk("hi").output == ""


@pytest.mark.parametrize(
    "prompt",
    [
        "What is the weather like today in the capital of France?",
        "The author previewed a reporter's ecstatic trip to Singapore",
        "서버가 안정적으로 동작하게 해줘",
        "비교적 간단한 반복문 버그를 고쳐줘",
        "比較的簡単なバグを直して",
        "提高验证码按钮的对比度",
    ],
)
def test_hook_18_part_of_a_word_triggers_nothing(pdca, prompt):
    assert pdca.talk(prompt).output == ""


@pytest.mark.parametrize(
    "prompt",
    [
        "Open src/report.py and fix the import",
        "Rename the variable in api/client.ts",
        "Fix the traceback in `validate()`",
        "Link to https://example.com/security/review",
        "Turn this into a static method, and don't optimize it",
    ],
)
def test_a_word_in_code_or_in_a_refusal_triggers_nothing(pdca, prompt):
    assert pdca.talk(prompt).output == ""


@pytest.mark.parametrize("prompt", ["Review report.py", "report.pyをレビューして"])
def test_a_trigger_beside_a_files_name_counts(pdca, prompt):
    assert "the code-analyzer" in pdca.talk(prompt).context


def test_hook_19_the_plan_phase_forbids_implementing(pdca):
    pdca.given("plan")
    context = pdca.talk("Help me plan the new authentication feature").context
    assert "test-feature is in the plan phase" in context
    assert "docs/01-plan/features/test-feature.plan.md. Write no implementation code" in context


def test_hook_20_the_do_phase_follows_the_design(pdca):
    pdca.given("do")
    context = pdca.talk("Implement the login component").context
    assert "test-feature is in the do phase" in context
    assert "Implement what docs/02-design/features/test-feature.design.md says" in context


def test_hook_21_without_a_status_there_is_no_phase_guidance(repo, pdca):
    assert pdca.talk("Write some code").output == ""
    assert not (repo.root / "docs").exists()


def test_hook_22_a_short_prompt_gets_no_phase_guidance(pdca):
    pdca.given("do")
    assert pdca.talk("ok").output == ""


def test_a_completed_feature_needs_no_guidance(pdca):
    pdca.given("completed")
    assert pdca.talk("Write some code").output == ""


def test_a_language_is_added_with_one_file(pdca):
    (pdca.folder / "words/de.json").write_text(json.dumps({"agents": {"gap-detector": ["prüfe"]}}))
    assert "gap-detector" in pdca.talk("Prüfe bitte den ganzen Entwurf").context
    assert pdca.talk("Überprüfe bitte den ganzen Entwurf").output == ""


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"nouns": "x"}', '{"newFeature": ["("]}', '{"ignore": ["("]}', '{"x": []}']
)
def test_a_broken_word_list_is_named_and_the_bundled_one_stands_in(pdca, text):
    (pdca.folder / "words/en.json").write_text(text)
    answer = pdca.talk("Please verify the design")
    assert "words/en.json" in answer.message
    assert "gap-detector" in answer.context
