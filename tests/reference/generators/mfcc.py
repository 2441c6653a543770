"""Writes mfcc.json with librosa. The signal is the one in tests/recordings.ts."""
import json

import librosa
import numpy as np

cases = []
for rate in (8000, 16000, 48000):
    t = np.arange(rate // 10) / rate
    signal = 0.3 * np.sin(2 * np.pi * (200 * t + 17000 * t**2)) + 0.1 * np.sin(2 * np.pi * 1234 * t)
    signal = np.round(32767 * (signal + 0.02 * np.sin(np.arange(len(t), dtype=float) ** 2))) / 32768
    length = rate // 40
    size = 2 ** int(np.ceil(np.log2(length)))
    # librosa centres a short window in its frame, so the padding brings the window back to the first sample.
    mel = librosa.feature.melspectrogram(
        y=np.pad(signal, (size - length) // 2), sr=rate, n_fft=size, win_length=length, hop_length=rate // 100,
        window="hamming", center=False, n_mels=26, fmax=min(8000, rate / 2), htk=True, norm=None,
    )
    scale = size * np.sum(librosa.filters.get_window("hamming", length) ** 2)
    cepstra = librosa.feature.mfcc(S=np.log(mel / scale), n_mfcc=13)
    slopes = librosa.feature.delta(cepstra, width=5, mode="nearest")
    curves = librosa.feature.delta(slopes, width=5, mode="nearest")
    cases.append({"rate": rate, "frames": np.vstack([cepstra, slopes, curves]).T.round(6).tolist()})
json.dump({"librosa": librosa.__version__, "cases": cases}, open("mfcc.json", "w"))
