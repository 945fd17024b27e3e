from base64 import b64encode

from tests.formats.projects import RAIN, docx, paragraph, zipped

IMPORT = """mutation($s: String!, $b: String!) {
    importFile(story: $s, base64: $b, fileName: "rain.docx") { scenes }
}"""


def test_a_binary_file_is_sent_as_base64(api, story_name):
    sent = b64encode(zipped(docx(paragraph(RAIN), paragraph("#"), paragraph(RAIN)))).decode()
    assert api.data(IMPORT, s=story_name, b=sent) == {"importFile": {"scenes": 2}}


def test_what_is_not_base64_is_refused(api, story_name):
    assert api.error(IMPORT, s=story_name, b="Zoë!")[1].startswith("`base64` is not valid base64.")
