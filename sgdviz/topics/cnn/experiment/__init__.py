"""The two experiments: training the whole network, and inspecting one stage."""
