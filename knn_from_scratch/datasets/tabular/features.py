"""Feature selection. An ambiguous column is recorded in its `problems`."""

from collections.abc import Hashable, Sequence
from typing import Any

from . import leakage
from .leakage import ColumnProfile, RowContext, has_subject_prefix
from .options import ColumnOptions
from .raw_column import RawColumn, format_list_option
from .sentinels import check_sentinels

MAX_ENCODED_CELLS = 10_000_000  # after one-hot encoding


def select_features(
    values_by_column: dict[RawColumn, list[Any]],
    rows: RowContext,
    options: ColumnOptions,
) -> tuple[list[RawColumn], dict[str, str], list[str]]:
    """Return the feature columns, the reason for each excluded one by name, and notes."""
    features: list[ColumnProfile] = []
    omitted: list[ColumnProfile] = []
    exclusion_reasons = {}
    for column, values in values_by_column.items():
        profile = ColumnProfile(column, values, rows)
        if reason := _find_exclusion_reason(profile, options):
            exclusion_reasons[column.name] = reason
            if options.is_omitted(column.index) and column.index not in options.ignore:
                omitted.append(profile)
            elif options.may_be_feature(column.index) and has_subject_prefix(profile):
                column.problems.append(
                    "Its values start with an id that repeats. Copy that id to a new "
                    f"column and pass {format_list_option('group', ['NAME'])}, or pass "
                    f"{column.format_options('ignore')} if the rows are independent."
                )
        elif profile.distinct_count > 1 and column.index not in options.keep:
            features.append(_mask_sentinels(profile))
        else:
            features.append(profile)

    feature_rows = list(zip(*(profile.row_values for profile in features)))
    row_keys: Sequence[Hashable] = rows.groups or feature_rows
    oversized = _check_encoded_size(features, len(rows.labels))
    unconfirmed = [
        profile
        for profile in features
        if profile not in oversized
        and not options.is_requested_feature(profile.column.index)
    ]
    _check_leakage(unconfirmed, features, row_keys)

    notes = [
        f"{profile.column.name} counts the rows, but is used as a feature. "
        f"If it is an id, pass {profile.column.format_options('ignore')}."
        for profile in unconfirmed
        if leakage.is_consecutive(profile)
    ]
    notes += [
        f"{profile.column.name} may be an id, and its values repeat. If its rows are "
        f"repeated measurements, pass {profile.column.format_options('group')}."
        for profile in omitted
        if not rows.groups
        and not leakage.find_exclusion_reason(profile)
        and leakage.describe_repeating_id(profile, row_keys)
    ]
    return [profile.column for profile in features], exclusion_reasons, notes


def _find_exclusion_reason(
    profile: ColumnProfile, options: ColumnOptions
) -> str | None:
    index = profile.column.index
    if not options.may_be_feature(index):
        return "the group column" if index == options.group else "by request"
    if options.is_requested_feature(index):
        return None
    return leakage.find_exclusion_reason(profile)


def _mask_sentinels(profile: ColumnProfile) -> ColumnProfile:
    """Check for sentinels, and return the profile that results if they are missing."""
    if profile.is_categorical:
        return profile
    sentinels = check_sentinels(profile.column, profile.row_values)
    if not sentinels:
        return profile
    values = [None if value in sentinels else value for value in profile.row_values]
    return ColumnProfile(profile.column, values, profile.rows)


def _check_encoded_size(
    features: list[ColumnProfile], row_count: int
) -> list[ColumnProfile]:
    """Record a problem for the widest columns, until the rest fit. Return those columns."""
    widths = {p: p.distinct_count for p in features if p.is_categorical}
    total_width = len(features) - len(widths) + sum(widths.values())
    oversized = []
    for profile in sorted(widths, key=lambda profile: -widths[profile]):
        if total_width * row_count <= MAX_ENCODED_CELLS:
            break
        profile.column.problems.append(
            f"Its {widths[profile]:,} categories make the table too large: one-hot "
            f"encoding would exceed {MAX_ENCODED_CELLS:,} cells. "
            f"Pass {_format_choices(profile, can_keep=False)}."
        )
        oversized.append(profile)
        total_width -= widths[profile]
    return oversized


def _check_leakage(
    unconfirmed: list[ColumnProfile],
    features: list[ColumnProfile],
    row_keys: Sequence[Hashable],
) -> None:
    """Record a problem for each of `unconfirmed` that could be an id or a feature."""
    reason_by_profile = {}
    for profile in unconfirmed:
        if profile.distinct_count > 1:
            reason_by_profile[profile] = leakage.describe_repeating_id(
                profile, row_keys
            ) or leakage.describe_possible_leak(profile)

    id_candidates = [
        p for p in reason_by_profile if not reason_by_profile[p] and p.may_be_row_number
    ]
    others = list(set(features) - set(id_candidates))
    # The user may keep the ambiguous columns, or drop them.
    for remaining in others, [p for p in others if not reason_by_profile.get(p)]:
        if leakage.hides_duplicates(id_candidates, [p.row_values for p in remaining]):
            for profile in id_candidates:
                reason_by_profile[profile] = (
                    "It differs between rows that are otherwise equal."
                )

    for profile, sentence in reason_by_profile.items():
        if sentence:
            choices = _format_choices(profile, can_keep=True)
            profile.column.problems.append(f"{sentence} Pass {choices}.")


def _format_choices(profile: ColumnProfile, can_keep: bool) -> str:
    """Return the options that resolve a column's role, each with its use case."""
    description_by_option = {}
    if profile.has_repeats and not profile.rows.groups:
        description_by_option["group"] = "a subject's id; one column at most"
    description_by_option["ignore"] = "not a feature"
    if can_keep:
        description_by_option["keep"] = (
            "categories" if profile.is_categorical else "a feature"
        )
    return " or ".join(
        f"{profile.column.format_options(name)} ({description})"
        for name, description in description_by_option.items()
    )
