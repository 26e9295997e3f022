"""What NELL proposes for its ontology: making proposals, listing them, and acting on a trainer's answer."""
