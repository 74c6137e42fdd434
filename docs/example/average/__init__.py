"""The smallest whole tab: a running average of noise. Copy this folder to begin a new one."""
