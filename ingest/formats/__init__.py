"""One module for each input format. Each turns a `Stream` into documents."""

# The name that --input-format takes: (module, suffixes, how such a file opens).
FORMATS = {
    "text": ("plain", ".txt .text", None),
    "markdown": ("markdown", ".md .markdown", None),
    "html": ("html", ".html .htm .xhtml", r"(?i)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)"),
    "pdf": ("pdf", ".pdf", "%PDF-"),
    "jsonl": ("json_lines", ".jsonl .ndjson .json", r'\{\s*"'),
    "csv": ("delimited", ".csv .tsv", None),
    "parquet": ("parquet", ".parquet", "PAR1"),
    "mediawiki": ("mediawiki", ".xml", r"(?:<\?xml[^>]*>\s*)?<mediawiki"),
    "wikiextractor": ("wikiextractor", "", "<doc id="),
    "conllu": ("conll", ".conllu", r"# (?:newdoc|sent_id)\b"),
}
