"""The Python implementation of functions/clearance.yaml."""


def clearance(creatinine: float, age: int, weight: float, sex: str) -> float:
    """Cockcroft-Gault clearance in mL/min, from mg/dL, years and kg."""
    value = (140 - age) * weight / (72 * creatinine)
    return value * 0.85 if sex == "F" else value
