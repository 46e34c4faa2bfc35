#!/usr/bin/env python3
"""Write the synthetic example tables: generate.py [FOLDER].

No row describes a real person, loan, advert or machine. Each outcome is drawn from the formula
written here, so a fit can be compared with the truth.
"""

import csv
import math
import random
import statistics
import sys
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path

Row = dict[str, object]


class Dice:
    """Draws built on random() alone, the one method whose stream Python keeps between releases."""

    def __init__(self, seed: int) -> None:
        self.share = random.Random(seed).random

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.share()

    def normal(self, mean: float, deviation: float) -> float:
        return statistics.NormalDist(mean, deviation).inv_cdf(self.share())

    def happens(self, logit: float) -> bool:
        return self.share() < 1 / (1 + math.exp(-logit))

    def pick(self, weights: dict[str, float]) -> str:
        left = self.uniform(0, sum(weights.values()))
        for name, weight in weights.items():
            left -= weight
            if left <= 0:
                return name
        return next(iter(weights))

    def value_or_missing(self, value: object, rate: float) -> object:
        return "" if self.share() < rate else value


def yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"


def crescents(dice: Dice) -> Iterator[Row]:
    """Two interlocking half circles, which no straight line separates."""
    for row in range(600):
        angle = dice.uniform(0, math.pi)
        x, y = math.cos(angle), math.sin(angle)
        upper = row % 2 == 0
        if not upper:
            x, y = 1 - x, 0.5 - y
        yield {
            "x": f"{dice.normal(x, 0.12):.3f}",
            "y": f"{dice.normal(y, 0.12):.3f}",
            "crescent": "upper" if upper else "lower",
        }


def patients(dice: Dice) -> Iterator[Row]:
    """A heart event within ten years. Age acts along a curve, and body mass not at all."""
    clinics = {f"clinic-{number:02}": dice.normal(0, 0.2) for number in range(1, 25)}
    for row in range(2000):
        clinic = dice.pick(dict.fromkeys(clinics, 1.0))
        age = round(dice.uniform(35, 80))
        male = dice.happens(0)
        smoking = dice.pick({"never": 5, "former": 3, "current": 2})
        pressure = round(dice.normal(105 + 0.45 * age, 15))
        cholesterol = round(dice.normal(5.4, 1), 1)
        diabetes = dice.happens(-4.5 + 0.04 * age)
        logit = (
            -3.4
            + 0.015 * (age - 55)
            + 0.11 * max(age - 58, 0)
            + 0.45 * male
            + {"never": 0, "former": 0.3, "current": 0.9}[smoking]
            + 0.02 * (pressure - 130)
            + 0.3 * (cholesterol - 5.4)
            + 0.8 * diabetes
            + clinics[clinic]
        )
        yield {
            "patient_id": 10001 + row,
            "clinic": clinic,
            "age": age,
            "sex": "male" if male else "female",
            "smoking": smoking,
            "systolic_bp": pressure,
            "cholesterol": dice.value_or_missing(cholesterol, 0.04),
            "bmi": round(dice.normal(27, 4), 1),
            "diabetes": yes_or_no(diabetes),
            "event": int(dice.happens(logit)),
        }


def credit(dice: Dice) -> Iterator[Row]:
    """Loans in the order of application. An income that was not stated is itself a warning."""
    purposes = {"car": 0, "home": -0.3, "education": 0.1, "business": 0.6, "debt": 0.8}
    homes = {"own": -0.5, "mortgage": -0.2, "rent": 0.3}
    for row in range(2000):
        age = round(dice.uniform(20, 68))
        income = int(round(math.exp(dice.normal(10.6, 0.5)), -2))
        stated = not dice.happens(-2.5)
        amount = int(round(math.exp(dice.normal(9, 0.7)), -2))
        months = int(dice.pick({"12": 2, "24": 3, "36": 3, "48": 1, "60": 1}))
        purpose = dice.pick({"car": 4, "home": 2, "education": 1, "business": 1, "debt": 2})
        housing = dice.pick({"own": age / 40, "mortgage": 1.5, "rent": 40 / age})
        arrears = int(-math.log(1 - dice.share()))
        logit = (
            -2.9
            + 0.7 * (age < 25)
            - 1.1 * (math.log(income) - 10.6)
            + 0.9 * (not stated)
            + 0.7 * (math.log(amount) - 9)
            + 0.02 * (months - 30)
            + purposes[purpose]
            + homes[housing]
            + 0.55 * arrears
        )
        yield {
            "loan_id": f"L{50001 + row}",
            "applied": date(2022, 1, 3) + timedelta(days=row // 3),
            "age": age,
            "income": income if stated else "",
            "amount": amount,
            "months": months,
            "purpose": purpose,
            "housing": housing,
            "late_payments": arrears,
            "defaulted": yes_or_no(dice.happens(logit)),
        }


def clicks(dice: Dice) -> Iterator[Row]:
    """An advert log summed by placement. A few sites get most traffic, and few differ at all."""
    traffic = {f"site-{rank:03}": 1 / rank for rank in range(1, 201)}
    sites = {site: dice.normal(0, 0.8) if dice.happens(-1) else 0 for site in traffic}
    adverts = {f"ad-{number:02}": dice.normal(0, 0.35) for number in range(1, 31)}
    devices = {"phone": 0.3, "desktop": 0, "tablet": 0.1}
    for _ in range(3000):
        site = dice.pick(traffic)
        advert = dice.pick(dict.fromkeys(adverts, 1.0))
        device = dice.pick({"phone": 6, "desktop": 3, "tablet": 1})
        position = int(dice.uniform(1, 13))
        impressions = 1 + int(math.exp(dice.normal(3.3, 0.9)))
        logit = -2.6 + sites[site] + adverts[advert] + devices[device] - 0.7 * math.log1p(position)
        yield {
            "site": site,
            "advert": advert,
            "device": device,
            "position": position,
            "impressions": impressions,
            "clicks": sum(dice.happens(logit) for _ in range(impressions)),
        }


def machines(dice: Dice) -> Iterator[Row]:
    """Shifts of 50 machines. Torque harms at both extremes; a repair follows most failures."""
    for number in range(1, 51):
        usual_vibration = dice.normal(3, 0.5)
        wear = dice.uniform(0, 200)
        for _ in range(60):
            wear = (wear + dice.uniform(4, 12)) % 240
            temperature = dice.normal(62, 5)
            vibration = dice.normal(usual_vibration + wear / 200, 0.5)
            torque = dice.normal(40, 9)
            failure = dice.happens(
                -6.6
                + 0.22 * (temperature - 62)
                + 1.0 * (vibration - 3.6)
                + 0.009 * (torque - 40) ** 2
                + 0.012 * (wear - 120)
            )
            yield {
                "machine": f"M{number:02}",
                "temperature": f"{temperature:.1f}",
                "vibration": f"{vibration:.2f}",
                "torque": f"{torque:.1f}",
                "tool_wear": round(wear),
                "repair_ordered": yes_or_no(failure and dice.happens(1.5)),
                "failure": int(failure),
            }


TABLES: list[Callable[[Dice], Iterator[Row]]] = [crescents, patients, credit, clicks, machines]


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for seed, table in enumerate(TABLES):
        rows = list(table(Dice(seed)))
        with (folder / f"{table.__name__}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main()
