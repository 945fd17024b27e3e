"""Small files of each packaged format, as dictionaries of their members."""

import io
import json
import zipfile

import openpyxl

from tests.manuscripts import read_manuscript_bytes

RAIN = "Zoë shut the gate, and the rain came on."
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(files, name="book", keep=()):
    return read_manuscript_bytes(name, zipped(files), keep)


def texts(manuscript):
    return [(chapter.title, [scene.text for scene in chapter.scenes]) for chapter in manuscript.chapters]


def said(scene):
    return [(speaker, scene.text[start:end]) for start, end, speaker in scene.voices.speech]


def run(text):
    return f"<r><t>{text}</t></r>"


def paragraph(text="", style=None, properties=""):
    properties += f'<pStyle val="{style}"/>' if style else ""
    return f"<p><pPr>{properties}</pPr>{text if text.startswith('<') else run(text)}</p>"


def docx(*paragraphs, styles=""):
    return {
        "word/document.xml": f'<document xmlns="{WORD}"><body>{"".join(paragraphs)}</body></document>',
        "word/styles.xml": f'<styles xmlns="{WORD}">{styles}</styles>',
    }


def odt(*paragraphs, styles="", automatic=""):
    vocabularies = ("office", "text", "style", "drawing")
    names = " ".join(f'xmlns:{v}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for v in vocabularies)
    body = f"<office:body><office:text>{''.join(paragraphs)}</office:text></office:body>"
    own = f"<office:automatic-styles>{automatic}</office:automatic-styles>"
    return {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f"<office:document-content {names}>{own}{body}</office:document-content>",
        "styles.xml": f"<office:document-styles {names}>{styles}</office:document-styles>",
    }


def manuskript(outline, **more):
    """`outline` maps paths to (title, text, further fields)."""
    files = {
        f"outline/{path}": "\n".join([f"title:          {title}", *fields, "", "", text])
        for path, (title, text, *fields) in outline.items()
    }
    return {"MANUSKRIPT": "1", "infos.txt": "Title:          Rain\n", **files, **more}


def epub(pages, contents=(), version=3):
    """`contents` holds (label, href)."""
    links = "".join(f'<li><a href="{href}">{label}</a></li>' for label, href in contents)
    points = "".join(
        f'<navPoint><navLabel><text>{label}</text></navLabel><content src="{href}"/></navPoint>'
        for label, href in contents
    )
    listing = 'href="nav.xhtml" properties="nav"' if version == 3 else 'href="toc.ncx"'
    items = "".join(f'<item id="{name}" href="{name.replace(" ", "%20")}"/>' for name in sorted(pages))
    spine = "".join(f'<itemref idref="{n}" linear="{"no" if "notes" in n else "yes"}"/>' for n in pages)
    return {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><title>Rain</title>'
        f'<manifest>{items}<item id="toc" {listing}/></manifest><spine toc="toc">{spine}</spine></package>',
        "OPS/nav.xhtml": f'<nav epub:type="toc"><ol>{links}</ol></nav>',
        "OPS/toc.ncx": f"<ncx><navMap>{points}</navMap></ncx>",
        **{
            f"OPS/{name}": f"<html><head><title/></head><body>{body}</body></html>"
            for name, body in pages.items()
        },
    }


def binder_item(key, title, *children, ticked=True, id_name="UUID"):
    tick = "<IncludeInCompile>Yes</IncludeInCompile>" if ticked else ""
    return (
        f'<BinderItem {id_name}="{key}" Type="{"Folder" if children else "Text"}"><Title>{title}</Title>'
        f"<MetaData>{tick}</MetaData><Children>{''.join(children)}</Children></BinderItem>"
    )


def scrivener(*items, path="Files/Data/{}/content.rtf", **rtf):
    draft = f'<BinderItem Type="DraftFolder"><Children>{"".join(items)}</Children></BinderItem>'
    files = {path.format(key): rf"{{\rtf1\ansi {text}}}" for key, text in rtf.items()}
    return {"Rain.scrivx": f"<ScrivenerProject><Binder>{draft}</Binder></ScrivenerProject>", **files}


def novelwriter(*documents, characters="", inactive=()):
    items = "".join(
        f'<item handle="d{n}" parent="novel" type="FILE" layout="DOCUMENT">'
        f'<name active="{"no" if n in inactive else "yes"}">Document {n}</name></item>'
        for n in range(len(documents))
    )
    return {
        "nwProject.nwx": '<novelWriterXML><content><item handle="novel" parent="None" class="NOVEL"/>'
        f'{items}<item handle="cast" parent="None" class="CHARACTER"/>'
        '<item handle="c" parent="cast" type="FILE" layout="NOTE"/></content></novelWriterXML>',
        "content/c.nwd": characters,
        **{f"content/d{n}.nwd": f"%%~name: Document\n{text}" for n, text in enumerate(documents)},
    }


def longform(scenes, folder="/"):
    return f"---\nlongform:\n  title: Rain\n  sceneFolder: {folder}\n  scenes: {scenes}\n---\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def chat(*messages):
    """Each is (name, text), or a whole record."""
    header = {"user_name": "unused", "character_name": "unused", "chat_metadata": {}}
    records = (
        m if isinstance(m, dict) else {"name": m[0], "mes": m[1], "is_user": m[0] == "Tobin"}
        for m in messages
    )
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in (header, *records))
