def decide(situation: dict) -> str:
    seen = situation["observation"]
    flows = {"G": 1, "O": 1, **dict.fromkeys("gos", 0.5 if seen["rules"] == "cycle" else 1)}
    pressures = [0.0] * len(seen["plan"]["greens"])
    total = 0.0
    for index, green in enumerate(seen["plan"]["greens"]):
        for link, ahead in enumerate(seen["links"]["downstream_vehicles"]):
            pressure = max(0, seen["vehicles"]["link"].count(link) - ahead)
            pressures[index] += pressure * flows.get(green["state"][link], 0)
        total += pressures[index]
    phase = seen["phase"]
    if seen["rules"] == "cycle":
        return "extend" if pressures[phase] >= total / len(pressures) else "switch"
    most = max(pressures)
    return situation["actions"][phase if pressures[phase] == most else pressures.index(most)]
