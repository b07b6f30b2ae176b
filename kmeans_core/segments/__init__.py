"""From a table to named, reusable clusters."""

from kmeans_core.segments.describing import CategoryTrait, Contrast, Description, NumberTrait
from kmeans_core.segments.finding import segment, segments_from
from kmeans_core.segments.found import Segments
from kmeans_core.segments.judging import Status, Verdict
from kmeans_core.segments.model import Assignment
from kmeans_core.segments.points import Prepared, Transform, prepare
from kmeans_core.segments.preparation import ROLES, Preparation, Role, suggest_preparation
from kmeans_core.segments.splitting import Level, levels_of

__all__ = [
    "ROLES",
    "Assignment",
    "CategoryTrait",
    "Contrast",
    "Description",
    "Level",
    "NumberTrait",
    "Preparation",
    "Prepared",
    "Role",
    "Segments",
    "Status",
    "Transform",
    "Verdict",
    "levels_of",
    "prepare",
    "segment",
    "segments_from",
    "suggest_preparation",
]
