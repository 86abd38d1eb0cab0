"""Trains a policy with Stable-Baselines3, and ranks it on a city that it has never seen.

    pip install 'roadsense[rl]' stable-baselines3
    python train_policy.py

All cars of the built-in city share one small network, which scores each turn by its features.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import roadsense

OTHER_CITY = {"network.generate": {"kind": "city", "segments": 600, "seed": 7}}


class Cars(VecEnv):
    """Each car of each copy as one of the environments that Stable-Baselines3 steps together."""

    def __init__(self, fleets: Any) -> None:
        self.fleets = fleets
        self.shape = fleets.action_space.shape
        cars = self.shape[0] * self.shape[1]
        super().__init__(cars, fleets.agent_observation_space, fleets.agent_action_space)

    def reset(self) -> NDArray[np.float32]:
        return np.concatenate(self.fleets.reset(seed=self._seeds[0])[0])

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._stepped = self.fleets.step(actions.reshape(self.shape))

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        seen, rewards, _, truncations, info = self._stepped
        last = np.concatenate(info.get("final_obs", seen))
        infos = [
            {"terminal_observation": last[car], "TimeLimit.truncated": True} if over else {}
            for car, over in enumerate(truncations.ravel())
        ]
        return np.concatenate(seen), rewards.ravel(), truncations.ravel(), infos

    def close(self) -> None:
        self.fleets.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.fleets, attr_name, None)] * int(self.num_envs)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.fleets, attr_name, value)

    def env_method(self, method_name: str, *args: Any, **keywords: Any) -> list[Any]:
        return [getattr(self.fleets, method_name)(*args, **keywords)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * int(self.num_envs)


def layers(inputs: int, outputs: int) -> torch.nn.Module:
    return torch.nn.Sequential(
        torch.nn.Linear(inputs, 32), torch.nn.Tanh(), torch.nn.Linear(32, outputs)
    )


class TurnScorer(torch.nn.Module):
    """Scores every turn with the same weights, so their order does not matter."""

    def __init__(self, actions: int, features: int) -> None:
        super().__init__()
        self.shape = (-1, actions, features)
        self.latent_dim_pi = actions
        self.latent_dim_vf = 16
        self.score = layers(features, 1)
        self.value = layers(features, self.latent_dim_vf)

    def forward(self, flat: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.forward_actor(flat), self.forward_critic(flat)

    def forward_actor(self, flat: torch.Tensor) -> torch.Tensor:
        turns = flat.reshape(self.shape)
        # A turn's first feature is its mask.
        return self.score(4 * turns - 2)[..., 0].masked_fill(turns[..., 0] == 0, -1e8)

    def forward_critic(self, flat: torch.Tensor) -> torch.Tensor:
        turns = flat.reshape(self.shape)
        legal = turns[..., :1]
        return (legal * self.value(4 * turns - 2)).sum(1) / legal.sum(1).clamp(min=1)


class TurnPolicy(ActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = TurnScorer(*self.observation_space.shape)

    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = torch.nn.Identity()


def train(steps: int) -> PPO:
    fleets = roadsense.vector_env("city", copies=8, days=8, mask="info")
    cars = VecNormalize(Cars(fleets), norm_obs=False, gamma=0.9)
    model = PPO(TurnPolicy, cars, 3e-3, n_steps=96, batch_size=512, n_epochs=4, gamma=0.9, seed=1)
    return model.learn(steps)


def rank(model: PPO, seeds: int, out: Path) -> roadsense.Comparison:
    @roadsense.policy("learned")
    class Learned:
        def plan(
            self, agent: roadsense.AgentView, inbox: roadsense.Inbox, random: roadsense.Random
        ) -> list[int]:
            turns = torch.from_numpy(roadsense.observation(agent)["observation"])
            with torch.no_grad():
                scores = model.policy.mlp_extractor.forward_actor(turns)
            # Drawn as in training. Cars that took the best turn would stay together once they met.
            chances = scores[0].softmax(0).cumsum(0)
            action = int((chances < random.uniform() * chances[-1]).sum())
            # One segment, so that it is asked again at every junction.
            return roadsense.walk_for(agent, action)[:1]

    weighted = {"name": "stalest", "weighted": True}
    policies = ["learned", "greedy-variance", weighted, "stalest", "patrol", "random"]
    return roadsense.compare(
        "city", set=OTHER_CITY, vary={"policy": policies}, seeds=seeds, out=out
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--steps", type=int, default=400_000, help="agent-steps to train for")
    parser.add_argument("--seeds", type=int, default=10, help="seeds to rank on")
    parser.add_argument("--out", type=Path, default="learned", help="for the model and the report")
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    model = train(arguments.steps)
    arguments.out.mkdir(parents=True, exist_ok=True)
    model.save(arguments.out / "model.zip")
    print(rank(model, arguments.seeds, arguments.out))


if __name__ == "__main__":
    main()
