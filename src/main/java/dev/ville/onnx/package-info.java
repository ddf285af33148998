/** A trained model as an ONNX file, with its feature encoding inside. */
@NullMarked
package dev.ville.onnx;

import org.jspecify.annotations.NullMarked;
