"""Addresses as tokens: vocabulary, gazetteer and segmentation."""
