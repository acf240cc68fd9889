<?xml version='1.0' encoding='UTF-8'?>
<!DOCTYPE why3session PUBLIC "-//Why3//proof session v5//EN"
"http://why3.lri.fr/why3session.dtd">
<why3session shape_version="6">
  <prover id="0" name="Z3" version="4.8.12" timelimit="120" steplimit="0" memlimit="2000" />
  <file format="whyml">
    <path name=".." />
    <path name=".." />
    <path name=".." />
    <path name="fold.mlw" />
    <theory name="Fold">
      <goal name="fold'vc" expl="VC for fold">
        <transf name="split_vc">
          <goal name="fold'vc.0" expl="loop invariant init">
            <proof prover="0">
              <result status="valid" time="0" steps="1029" />
            </proof>
          </goal>
          <goal name="fold'vc.1" expl="index in array bounds">
            <proof prover="0">
              <result status="valid" time="0" steps="12916" />
            </proof>
          </goal>
          <goal name="fold'vc.2" expl="loop invariant preservation">
            <proof prover="0">
              <result status="valid" time="0" steps="15328" />
            </proof>
          </goal>
          <goal name="fold'vc.3" expl="postcondition">
            <proof prover="0">
              <result status="valid" time="0" steps="1038" />
            </proof>
          </goal>
          <goal name="fold'vc.4" expl="VC for fold">
            <proof prover="0">
              <result status="valid" time="0" steps="12738" />
            </proof>
          </goal>
        </transf>
      </goal>
    </theory>
  </file>
</why3session>
