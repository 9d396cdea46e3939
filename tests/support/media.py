"""Pictures for a study's texts."""

import io

from PIL import Image

from studies.media.incoming import Incoming
from studies.media.markdown import to_paste
from studies.versions import store_design


def picture(colour="red", size=(40, 20), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def shown_in_consent(study, colour="red"):
    """Stores a version whose consent is this picture alone."""
    with Incoming(study) as incoming:
        file = incoming.add(io.BytesIO(picture(colour)), f"{colour}.png", colour, wait=True)
        consent = study.design.consent.model_copy(update={"text": to_paste(file)})
        store_design(study.design.model_copy(update={"consent": consent}), media=incoming.files)
    del study.version
    return file
