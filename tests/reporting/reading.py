"""Reading the claims of a document or a result."""

import re


def claims(answer, **wanted):
    """As the JSON has them, in rank order."""
    if hasattr(answer, "to_json"):
        records = answer.to_json()["claims"]
    else:
        records = [claim.record() for claim in answer.claims]
    return [record for record in records if wanted.items() <= record.items()]


def only(answer, **wanted):
    [record] = claims(answer, **wanted)
    return record


def most_figures(texts):
    """The most numbers in any one sentence, counting intervals and the digits in names."""
    sentences = (sentence for text in texts for sentence in re.split(r"(?<=[.?])\s+", text))
    return max(len(re.findall(r"\d+(?:\.\d+|(?:,\d{3})+)?", sentence)) for sentence in sentences)
