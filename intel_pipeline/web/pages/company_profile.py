"""The form for the company profile."""

from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import FormData

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.errors import FieldError, UserError
from intel_pipeline.governments.places import country_code
from intel_pipeline.records import Level
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS, request_analysis
from intel_pipeline.store.database import settings_of
from intel_pipeline.vendors.profile import (
    EXAMPLE_PROFILE,
    CompanyProfile,
    current_profile,
    load_profile,
    profile_file,
    save_company_profile,
    saved_profile,
)
from intel_pipeline.web.access import Admin, Db
from intel_pipeline.web.first_run import path_after
from intel_pipeline.web.pages.setup import render_step
from intel_pipeline.web.rendering import done

LONGEST_TEXT = 5000

router = APIRouter()


async def _form(request: Request) -> FormData:
    return await request.form()


@router.get("/setup/profile")
def form(request: Request, db: Db, user: Admin) -> Response:
    """The example's invented plans are not offered for saving."""
    file, profile, problem = profile_file(settings_of(db)), CompanyProfile(name=""), ""
    with db.connect() as conn:
        is_saved, taxonomy = bool(saved_profile(conn)), load_taxonomy(conn)
        try:
            if is_saved or file != EXAMPLE_PROFILE:
                profile = current_profile(conn)
        except UserError as error:
            problem = str(error)
    shown = {"is_saved": is_saved, "file": None if file == EXAMPLE_PROFILE else file, "problem": problem}
    return render_step(request, user, "profile", profile=profile, taxonomy=taxonomy, levels=get_args(Level), **shown)


@router.post("/setup/profile")
def save(request: Request, db: Db, _: Admin, typed: Annotated[FormData, Depends(_form)]) -> Response:
    with db.begin() as conn:
        profile = _read(typed, [one.slug for one in load_taxonomy(conn)])
        save_company_profile(conn, profile)
        request_analysis(conn, "a changed company profile")
        return done(request, path_after(conn, "profile"), f"The profile of {profile.name} is saved. {ANALYSIS_FOLLOWS}")


@router.post("/setup/profile/remove")
def remove(request: Request, db: Db, _: Admin) -> Response:
    instead = load_profile(settings_of(db))  # A file that is wrong refuses the change.
    with db.begin() as conn:
        save_company_profile(conn, None)
        request_analysis(conn, "a changed company profile")
    return done(request, "/setup/profile", f"The profile in use is now “{instead.name}”. {ANALYSIS_FOLLOWS}")


def _read(typed: FormData, categories: list[str]) -> CompanyProfile:
    texts = {name: str(value).strip() for name, value in typed.items()}
    errors = {name: f"Write at most {LONGEST_TEXT:,} characters." for name in texts if len(texts[name]) > LONGEST_TEXT}

    def lines(name: str) -> list[str]:
        return [line for one in texts.get(name, "").splitlines() if (line := one.strip(" \t-•*"))]

    def share(name: str) -> float | None:
        figure = texts.get(name, "").removesuffix("%").strip()
        if figure.isdecimal() and len(figure) <= 3 and int(figure) <= 100:
            return int(figure) / 100
        if figure:
            errors[name] = "Write a whole number from 0 to 100."
        return None

    written = texts.get("target_countries", "").replace(";", ",").split(",")
    countries = [code for one in written if (code := country_code(one))]
    fields: dict[str, object] = {
        "name": " ".join(texts.get("name", "").split()),
        "capabilities": lines("capabilities"),
        "roadmap": lines("roadmap"),
        "target_categories": [slug for slug in categories if slug in typed.getlist("target_categories")],
        "target_levels": [level for level in get_args(Level) if level in typed.getlist("target_levels")],
        "target_countries": countries,
        "feasibility": {slug: value for slug in categories if (value := share(f"feasibility-{slug}")) is not None},
    }
    if (default := share("default_feasibility")) is not None:
        fields["default_feasibility"] = default
    if not fields["name"]:
        errors["name"] = "Give the company's name."
    if not fields["target_levels"]:
        errors["target_levels"] = "Tick at least one level, or no buyer would count."
    if not countries or any(len(code) != 2 or not code.isupper() for code in countries):
        errors["target_countries"] = "Write countries by name or by two letters, with commas between them: US, Canada."
    if errors:
        raise FieldError(**errors)
    return CompanyProfile.model_validate(fields)
