import roadsense


def test_budget_gives_the_best_mix_first():
    town = {
        "network": {"generate": {"kind": "city", "segments": 60}},
        "time": {"duration": "10min"},
        "fleet": [
            {"name": "taxis", "policy": "taxi", "cost": 100},
            {"name": "loops", "policy": "stationary", "cost": 50},
        ],
    }
    result = roadsense.budget(town, spend=400, seeds=2)
    mixes = result.mixes
    assert list(mixes["cost"]) == list(100 * mixes["taxis"] + 50 * mixes["loops"])
    assert result.summary["cost"] == 400
    assert result.summary["error"] == min(mixes["error"])
    assert b"fleet:" in result.files["best.yaml"]
