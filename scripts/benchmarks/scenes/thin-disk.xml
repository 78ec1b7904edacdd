<?xml version="1.0" encoding="UTF-8"?>
<!-- thin-disk.yaml for Gyoto. Its Legacy integrator is the quickest here, and longer steps skip the disk. -->
<Scenery>
  <Metric kind="KerrBL">
    <Spin>0.9</Spin>
    <HorizonSecurity>0.8</HorizonSecurity>
  </Metric>
  <Screen>
    <Position>1000 101.000475 1.3962634016 0</Position>
    <Time unit="geometrical_time">1000</Time>
    <FieldOfView unit="degree">26</FieldOfView>
    <AngleKind>Rectilinear</AngleKind>
    <!-- At rest, as fieldbake's camera is. -->
    <ObserverKind>VelocitySpecified</ObserverKind>
    <FourVelocity>1.010051 0 0 0</FourVelocity>
  </Screen>
  <Astrobj kind="ThinDisk">
    <InnerRadius>2.320883</InnerRadius>
    <OuterRadius>20</OuterRadius>
    <RMax>21</RMax>
    <DeltaMaxInsideRMax>2</DeltaMaxInsideRMax>
    <OpticallyThick/>
  </Astrobj>
  <Quantities>Intensity Redshift</Quantities>
  <Integrator>Legacy</Integrator>
  <Delta>10</Delta>
  <MinimumTime>0</MinimumTime>
</Scenery>
