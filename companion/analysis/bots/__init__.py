"""Ways to play without a person."""
